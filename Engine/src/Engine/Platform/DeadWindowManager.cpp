#include "Engine/Platform/DeadWindowManager.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/SharedLibrary.h"

namespace Engine {

/// Xlib's header is not included, since its macros take names such as None.
template<typename Result = int, typename... Args>
static Result CallXlib(const char* name, Args... args)
{
	return reinterpret_cast<Result (*)(Args...)>(FindLibraryFunction("libX11.so.6", name))(args...);
}

Ref<void> ForgetDeadWindowManager()
{
	using ID = unsigned long;
	using ErrorHandler = int (*)(void*, void*);
	try
	{
		CallXlib("XInitThreads");
	}
	catch (const Error&)
	{
		return nullptr; // This system has no X11.
	}
	void* display = CallXlib<void*>("XOpenDisplay", static_cast<const char*>(nullptr));
	if (!display)
		return nullptr;

	const ID root = CallXlib<ID>("XDefaultRootWindow", display),
	         property = CallXlib<ID>("XInternAtom", display, "_NET_SUPPORTING_WM_CHECK", 0);
	const auto readWindow = [&](ID owner) {
		constexpr ID windowType = 33;
		ID type = 0, count = 0, left = 0, *items = nullptr;
		int format = 0;
		CallXlib("XGetWindowProperty", display, owner, property, 0L, 1L, 0, windowType, &type, &format, &count, &left,
		         &items);
		const ID window = items && count > 0 ? items[0] : 0;
		CallXlib("XFree", items);
		return window;
	};

	// A live manager's window names itself. Asking a destroyed one is an error, which by default ends the process.
	const auto usual = CallXlib<ErrorHandler>("XSetErrorHandler", ErrorHandler([](void*, void*) { return 0; }));
	if (const ID manager = readWindow(root); manager != 0 && readWindow(manager) == 0)
		CallXlib("XDeleteProperty", display, root, property);
	CallXlib("XSync", display, 0);
	CallXlib<ErrorHandler>("XSetErrorHandler", usual);
	return {display, [](void* opened) { CallXlib("XCloseDisplay", opened); }};
}

}
