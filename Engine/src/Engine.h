#pragma once

// Everything that an app uses, except <Engine/EntryPoint.h>.

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Image.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Core/Time/Timer.h"
#include "Engine/Core/Time/Timestep.h"
#include "Engine/Core/UUID.h"

#include "Engine/Math/Camera.h"
#include "Engine/Math/MatrixStack.h"
#include "Engine/Math/Transform.h"

#include "Engine/Events/Input.h"
#include "Engine/Events/InputEvents.h"
#include "Engine/Events/WindowEvents.h"

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/Geometry/Mesh.h"
#include "Engine/Renderer/LayeredTextures.h"
#include "Engine/Renderer/RenderCommand.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/Renderer/StorageBuffer.h"

#include "Engine/Assets/Assets.h"
#include "Engine/Models/Model.h"
#include "Engine/UI/Widgets.h"

#include "Engine/World/CameraComponent.h"
#include "Engine/World/Components.h"
#include "Engine/World/Prefab.h"
#include "Engine/World/SceneView.h"

#include "Engine/Render2D/Render2D.h"
#include "Engine/Render2D/Renderer2D.h"
#include "Engine/Render3D/Render3D.h"
#include "Engine/Scripting/Script.h"

#include "Engine/App/Application.h"
#include "Engine/App/CameraControllers.h"
#include "Engine/Editor/SceneEditor.h"
#include "Engine/Testing/TestApp.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
