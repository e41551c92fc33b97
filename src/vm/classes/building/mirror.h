// The java.lang.Class objects of classes.
//
// The boot has two knots here. The first classes are loaded before java.lang.Class, and get their mirrors later. And
// hundreds of mirrors are made before the module system has made java.base, and get their module later.
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// For a class that its loader has adopted. Does nothing before `create_early_mirrors`. A safepoint.
void create_mirror(Class& type, Handle protection_domain = {}, Handle class_data = {});

void create_early_mirrors();

/// While no other thread loads classes. No safepoint.
void put_early_mirrors_in_java_base();

}  // namespace godwit::vm
