#define _GNU_SOURCE
#include "jni/natives.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The loader names this library "<class>.so" after the class with the natives, which shading may have moved. */
static bool find_class_name(const void *within, char *name, size_t capacity) {
    Dl_info self;
    if (!dladdr(within, &self) || !self.dli_fname) {
        return false;
    }
    const char *slash = strrchr(self.dli_fname, '/');
    snprintf(name, capacity, "%s", slash ? slash + 1 : self.dli_fname);
    char *suffix = strrchr(name, '.');
    if (!suffix) {
        return false;
    }
    *suffix = 0;
    for (char *dot = name; (dot = strchr(dot, '.'));) {
        *dot = '/';
    }
    return true;
}

jint pq_register_natives(JavaVM *vm, const JNINativeMethod *methods, jint count) {
    JNIEnv *env = NULL;
    char name[256];
    if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8) != JNI_OK || !find_class_name(methods, name, sizeof(name))) {
        return JNI_ERR;
    }
    jclass natives = (*env)->FindClass(env, name);
    if (!natives || (*env)->RegisterNatives(env, natives, methods, count) != JNI_OK) {
        return JNI_ERR;
    }
    return JNI_VERSION_1_8;
}
