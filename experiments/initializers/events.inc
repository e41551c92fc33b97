{kEvent, "godwit.ClassInitialization", "Class Initialization",
 {kStartTime, kEventThread, kStackTrace, {kClass, "initializedClass", "Initialized Class"}},
 "Java Virtual Machine/Class Loading"},
