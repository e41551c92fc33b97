// The start-up image's classes: those of the JDK that a training run used, parsed, and with the register code of the
// methods that it called.
#pragma once

#include "vm/classfile/class_file.h"

namespace godwit::vm {

/// Before the first class is loaded. Under -XX:WriteStartupImage=classes it sets out to write the file at exit instead.
void open_class_image();
bool has_class_image();

/// What parsing the JDK's own file would give. Null if the image lacks the class, or if its part is damaged.
const ClassFile* find_in_class_image(std::string_view module, std::string_view name);

/// In the training run: adds a class that the JDK has no file for, or takes the place of its file.
void add_to_class_image(std::string_view module, std::string_view name, Bytes bytes);

}  // namespace godwit::vm
