#include "Engine/Core/System/SharedLibrary.h"

#include "Engine/Core/Error.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace Engine {

void* FindLibraryFunction(const char* library, const char* name)
{
#ifdef _WIN32
	const HMODULE module = LoadLibraryA(library);
	if (const FARPROC function = module ? GetProcAddress(module, name) : nullptr)
		return reinterpret_cast<void*>(function);
	throw Error("{}: {}", library, std::system_category().message(int(GetLastError())));
#else
	void* const module = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
	if (void* function = module ? dlsym(module, name) : nullptr)
		return function;
	throw Error(dlerror());
#endif
}

}
