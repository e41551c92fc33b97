// Starts a VM through the invocation interface, with no launcher, and in the process's first thread.
//
//   embedder [ignored option]... <libjvm.so> <class path>
#include <dlfcn.h>

#include <array>
#include <thread>

#include "support.h"

namespace {

std::string greet(JNIEnv* env, const char* name) {
  jclass type = env->FindClass("Embedded");
  jmethodID method = env->GetStaticMethodID(type, "greet", "(Ljava/lang/String;)Ljava/lang/String;");
  return text_of(env, env->CallStaticObjectMethod(type, method, env->NewStringUTF(name)));
}

/// In the form in which the harness expects it from the launcher.
void report_vm_name(JNIEnv* env) {
  jclass system = env->FindClass("java/lang/System");
  jmethodID get = env->GetStaticMethodID(system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  std::cerr << "java.vm.name = "
            << text_of(env, env->CallStaticObjectMethod(system, get, env->NewStringUTF("java.vm.name"))) << std::endl;
}

void greet_from_new_thread(JavaVM* vm) {
  std::thread([vm] {
    void* env = nullptr;
    show("attach", vm->AttachCurrentThread(&env, nullptr));
    show("second thread", greet(static_cast<JNIEnv*>(env), "thread"));
    show("detach", vm->DetachCurrentThread());
  }).join();
}

}  // namespace

int main(int argc, char** argv) {
  void* library = argc < 3 ? nullptr : dlopen(argv[argc - 2], RTLD_NOW);
  if (library == nullptr) {
    std::cerr << (argc < 3 ? "usage: embedder <libjvm.so> <class path>" : dlerror()) << std::endl;
    return 2;
  }
  auto* create = reinterpret_cast<decltype(JNI_CreateJavaVM)*>(dlsym(library, "JNI_CreateJavaVM"));
  auto* list = reinterpret_cast<decltype(JNI_GetCreatedJavaVMs)*>(dlsym(library, "JNI_GetCreatedJavaVMs"));

  std::array<std::string, 4> texts{std::string("-Djava.class.path=") + argv[argc - 1], "-Dgreeting=Hello", "-Xmx64m",
                                   "-Xno-such-option"};
  std::array<JavaVMOption, texts.size()> options{};
  for (std::size_t i = 0; i < texts.size(); ++i) options[i].optionString = texts[i].data();
  JavaVMInitArgs arguments{JNI_VERSION_21, options.size(), options.data(), JNI_TRUE};

  JavaVM* vm = nullptr;
  JavaVM* other = nullptr;
  void* found = nullptr;
  jsize count = -1;
  list(&other, 1, &count);
  show("VMs at first", count);
  if (create(&vm, &found, &arguments) != JNI_OK) return 1;
  auto* env = static_cast<JNIEnv*>(found);
  report_vm_name(env);
  list(&other, 1, &count);
  show("VMs", count, other == vm);
  env->GetJavaVM(&other);
  show("GetJavaVM", other == vm);
  show("a second VM", create(&other, &found, &arguments));

  show("first thread", greet(env, "embedder"));
  greet_from_new_thread(vm);
  jclass type = env->FindClass("Embedded");
  env->CallStaticVoidMethod(type, env->GetStaticMethodID(type, "leaveWork", "()V"));
  vm->DetachCurrentThread();
  show("destroyed", vm->DestroyJavaVM());
  list(&other, 1, &count);
  show("VMs at last", count, vm->GetEnv(&found, JNI_VERSION_21));
}
