#include "Engine/Render2D/Render2D.h"
#include "Engine/Render3D/Render3D.h"
#include "Engine/Scripting/Script.h"
#include "Engine/World/CameraComponent.h"
#include "Engine/World/Components.h"

namespace Engine {

// A new feature is one more line here. The order is that of the inspector, of files and of drawing. Only a Scene leads
// to this file, so an app without one links none of them.
void RegisterBuiltInFeatures()
{
	RegisterRender3D();
	RegisterRender2D();
	RegisterCameras();
	RegisterScripting();
}

}
