#pragma once

#include <jni.h>

/* The body of a library's JNI_OnLoad. Binds `methods` to the class that the library's file is named after. */
jint pq_register_natives(JavaVM *vm, const JNINativeMethod *methods, jint count);
