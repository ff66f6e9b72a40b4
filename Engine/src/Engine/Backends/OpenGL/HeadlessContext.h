#pragma once

#include "Engine/Core/System/NativeSurface.h"

#include <string_view>

namespace Engine::OpenGL {

/// An OpenGL 4.5 context that needs no display server. It is current while it lives.
class HeadlessContext : Pinned
{
public:
	/// `gpu` is part of the name of the one to use, or empty.
	HeadlessContext(bool debug, std::string_view gpu);
	~HeadlessContext();

	static NativeSurface::FunctionLoader GetLoader();

private:
	bool TryDisplay(void* display, bool debug);
	void Release();

	void* m_Display = nullptr;
	void* m_Context = nullptr;
};

}
