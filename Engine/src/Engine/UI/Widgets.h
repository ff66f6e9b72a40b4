#pragma once

#include "Engine/Core/Signal.h"
#include "Engine/Math/Transform.h"
#include "Engine/Renderer/Texture.h"

#include <imgui.h>

#include <string_view>

/// Widgets for OnImGuiRender, beside ImGui's own. Those that edit return whether the value changed.
namespace Engine::UI {

/// Throws Error, naming `call`, where ImGui cannot be used: under `--no-ui`, between frames or on another thread.
void RequireFrame(const char* call);

/// ImGui's BeginPopupModal, in the middle of the window.
bool BeginDialog(const char* id);

/// Puts a label in the left column and makes the next widget fill the rest of the row.
/// Returns the label to give that widget: `ImGui::SliderFloat(UI::Row("Speed"), ...)`.
const char* Row(std::string_view label);
/// A row that shows a value.
void Value(std::string_view label, std::string_view text);
/// Dim, wrapped text.
void Hint(std::string_view text);

/// A button with a tooltip, lit while `active`.
bool ToolButton(const char* label, const char* tip, bool active = false);
/// ImGui's Selectable, PushID and InputText, for text that a user wrote: none of it is taken as markup.
bool SelectableText(std::string_view id, std::string_view text, bool selected = false, float indent = 0.0f);
void PushID(std::string_view id);
bool InputText(const char* label, std::string& text, const char* hint = "", ImGuiInputTextFlags flags = 0);
bool InputParagraph(const char* label, std::string& text);

/// Three fields to drag, or to click and type in. Clicking an axis's colour resets it.
bool EditVector(std::string_view label, glm::vec3& value, float speed = 0.01f,
                const glm::vec3& resetTo = glm::vec3(0.0f), const char* format = "%.2f");
/// Shows radians as degrees.
bool EditAngles(std::string_view label, glm::vec3& radians);
/// Position, rotation and scale under a heading, which is left out if the label is empty.
bool EditTransform(std::string_view label, Transform& transform);
/// Tells of each transform that EditTransform or Gizmo has changed, and of what it was before. That is how a
/// SceneEditor learns of edits to its entities in other panels.
Signal<const Transform&, const Transform&>& GetTransformEdits();
/// As on paper, with the translation in the last column.
void ShowMatrix(std::string_view label, const glm::mat4& matrix);

/// Shows a texture the right way up. A size of 0 means its own.
void Image(const Ref<Texture2D>& texture, glm::vec2 size = glm::vec2(0.0f));
/// For ImGui's own functions. Give them uv0 = (0, 1) and uv1 = (1, 0).
ImTextureID GetTextureID(const Texture& texture);

}
