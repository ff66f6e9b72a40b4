#pragma once

#include <Engine.h>

/// The manual's editor, in a layer.
struct EditorLayer : Engine::Layer
{
	void OnUpdate(Engine::Timestep step) override
	{
		Editor.OnUpdate(step);
		Stage.Render(Editor.GetCamera());
	}
	void OnEvent(Engine::Event& event) override { Editor.OnEvent(event); }
	void OnImGuiRender() override { Editor.OnImGuiRender(); }
	void Add(const char* name) { Editor.History.NoteCreated(Stage.CreateEntity(name)); }

	Engine::Scene Stage;
	Engine::SceneEditor Editor{Stage};
};
