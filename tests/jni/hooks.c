/* Embeds a VM with the hooks of the invocation interface, in plain C.
 *
 *   hooks [ignored option]... <libjvm.so> exit|abort */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int has_logged;

static jint print_hook(FILE* stream, const char* pattern, va_list arguments) {
  char text[512];
  const int length = vsnprintf(text, sizeof text, pattern, arguments);
  has_logged |= strstr(text, "java.lang.Object ") != NULL;
  (void)stream;
  return length;
}

static void exit_hook(jint status) {
  printf("exit hook: status %d, the log went to the print hook: %d\n", (int)status, has_logged);
  fflush(stdout);
}

static void abort_hook(void) {
  puts("abort hook");
  fflush(stdout);
  _exit(9);
}

int main(int argc, char** argv) {
  JavaVMOption options[] = {{"vfprintf", (void*)print_hook},
                            {"exit", (void*)exit_hook},
                            {"abort", (void*)abort_hook},
                            {"-verbose:class", NULL},
                            {"-Xmx64m", NULL}};
  JavaVMInitArgs arguments = {JNI_VERSION_21, sizeof options / sizeof *options, options, JNI_FALSE};
  void* library = argc < 3 ? NULL : dlopen(argv[argc - 2], RTLD_NOW);
  if (library == NULL) return 2;
  jint (*create)(JavaVM**, JNIEnv**, void*) = dlsym(library, "JNI_CreateJavaVM");
  JavaVM* vm = NULL;
  JNIEnv* env = NULL;
  if (create(&vm, &env, &arguments) != JNI_OK) return 1;

  jclass system = (*env)->FindClass(env, "java/lang/System");
  jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  jstring name = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "java.vm.name"));
  fprintf(stderr, "java.vm.name = %s\n", (*env)->GetStringUTFChars(env, name, NULL));
  if (strcmp(argv[argc - 1], "abort") == 0) (*env)->FatalError(env, "on purpose");
  (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "exit", "(I)V"), 7);
  return 0;
}
