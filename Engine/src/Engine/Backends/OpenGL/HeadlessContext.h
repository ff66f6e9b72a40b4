#pragma once

#include "Engine/Core/System/NativeSurface.h"

namespace Engine::OpenGL {

/// An OpenGL 4.5 context that needs no display server. It is current while it lives.
class HeadlessContext : Pinned
{
public:
	explicit HeadlessContext(bool debug);
	~HeadlessContext();

	static NativeSurface::FunctionLoader GetLoader();

private:
	bool TryDisplay(void* display, bool debug);

	void* m_Display = nullptr;
	void* m_Context = nullptr;
};

}
