#pragma once

/// What GLFW leaves to us about the system under it. GLFW must be running.
namespace Engine::WindowSystem {

bool IsX11();
bool IsWayland();
/// Throws Error if a Wayland display has gone, which GLFW reports only as a wish to close the window.
/// Xlib ends the program by itself, with status 1.
void CheckConnection();
/// On Wayland, waits until the display has answered what was asked of it, and GLFW has agreed to that.
/// A display ends a program whose next picture is larger than the fullscreen size that they last agreed on.
void WaitForAnswers();

}
