#pragma once

namespace Engine {

/// A function of a shared library, which is loaded if it was not and stays loaded. Throws Error with the reason.
/// On Linux, a null library means the program and those that it is linked with.
void* FindLibraryFunction(const char* library, const char* name);

}
