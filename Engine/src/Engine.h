#pragma once

// Everything that an app uses, except <Engine/EntryPoint.h>.

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Image.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Profiler.h"
#include "Engine/Core/Timer.h"
#include "Engine/Core/Timestep.h"
#include "Engine/Core/UUID.h"

#include "Engine/Math/Camera.h"
#include "Engine/Math/MatrixStack.h"
#include "Engine/Math/Transform.h"

#include "Engine/Events/Input.h"
#include "Engine/Events/InputEvents.h"
#include "Engine/Events/WindowEvents.h"

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/Mesh.h"
#include "Engine/Renderer/RenderCommand.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/Renderer/Renderer2D.h"

#include "Engine/Lighting/LitRenderer.h"
#include "Engine/Model/Model.h"

#include "Engine/Scene/Fields.h"
#include "Engine/Scene/Script.h"

#include "Engine/UI/Widgets.h"

#include "Engine/App/Application.h"
#include "Engine/App/CameraControllers.h"
#include "Engine/App/SceneEditor.h"
#include "Engine/App/TestApp.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
