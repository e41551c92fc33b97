// The classes that java.lang.invoke generates for the JDK's own code, kept in the start-up image.
//
// Generating the first class loads a hundred others. So the library offers the training run each class that it has
// made, and asks before it makes one. The bytes are always the library's own.
#pragma once

#include "vm/objects/handle.h"

namespace godwit::vm {

/// Everything that decides the class of a lambda, as LambdaProxyClassArchive passes it.
struct Lambda {
  Handle caller;
  Handle method_name;
  Handle factory_type;
  Handle method_type;
  Handle implementation;
  Handle dynamic_type;
};

/// Defines and initialises the lambda's class, and returns its mirror. Null if the image lacks it.
Object* define_lambda_from_image(const Lambda& lambda);

// For the training run.

void add_lambda_to_image(const Lambda& lambda, Object* mirror);
/// One line of the library's log of the lambda forms that it has looked for.
void note_lambda_form(Object* line);
/// Links the remaining lambdas of the loaded classes, and has the library write its holders of ready-made forms anew,
/// with those that were noted. Runs Java.
void finish_spinning();

}  // namespace godwit::vm
