// What the native halves of the JNI tests share. They print what they see, to be compared with HotSpot's run.
#pragma once

#include <jni.h>

#include <iostream>
#include <string>

#define NATIVE extern "C" JNIEXPORT

template <typename... Values>
void show(const std::string& label, const Values&... values) {
  std::cout << label << ':';
  ((std::cout << ' ' << values), ...);
  std::cout << std::endl;
}

/// What String.valueOf gives, in modified UTF-8. Leaves no local reference behind.
inline std::string text_of(JNIEnv* env, jobject object) {
  env->PushLocalFrame(2);
  jclass string_class = env->FindClass("java/lang/String");
  jmethodID value_of = env->GetStaticMethodID(string_class, "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
  auto* string = static_cast<jstring>(env->CallStaticObjectMethod(string_class, value_of, object));
  const char* characters = env->GetStringUTFChars(string, nullptr);
  std::string text = characters;
  env->ReleaseStringUTFChars(string, characters);
  env->PopLocalFrame(nullptr);
  return text;
}

/// Clears the pending exception and describes it.
inline std::string caught(JNIEnv* env) {
  jthrowable thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  return text_of(env, thrown);
}

/// The same without its message.
inline std::string caught_type(JNIEnv* env) {
  const std::string text = caught(env);
  return text.substr(0, text.find(':'));
}
