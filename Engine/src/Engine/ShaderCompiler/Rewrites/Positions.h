#pragma once

#include "Engine/ShaderCompiler/SpirvModule.h"

// What is done to the output of the last stage before the fragment stage.
namespace Engine::Glsl {

inline bool GeneratesPoints(const Module& module)
{
	return module.GetExecutionMode(spv::ExecutionModeOutputPoints) ||
	       module.GetExecutionMode(spv::ExecutionModePointMode);
}

/// Inserts a pointer to gl_Position or gl_PointSize.
Id PointToVertexOutput(Module& module, Module::Cursor at, spv::BuiltIn builtIn, Id type);
/// Inserts code that moves gl_Position's depth from -1..1 to the device's 0..1.
void FinishPosition(Module& module, Module::Cursor at);
/// Does that for each vertex that a geometry stage emits. It also makes the outputs keep their values from one vertex
/// to the next: GLSL does not promise that, but most OpenGL drivers do it and many shaders rely on it.
void FinishEmittedVertices(Module& geometry);

}
