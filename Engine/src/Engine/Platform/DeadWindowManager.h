#pragma once

#include "Engine/Core/Base.h"

namespace Engine {

/// An X11 window manager that is killed leaves its announcement on the display, and GLFW 3.3.8 fails an assertion on
/// finding one. This removes such an announcement. Keep the result until GLFW has started: an X server may reset when
/// its only client leaves.
[[nodiscard]] Ref<void> ForgetDeadWindowManager();

}
