#include "support/SandboxTest.h"
#include "support/SceneFileTest.h"

class Editing : public SandboxTest
{
public:
	void SetUp() override
	{
		Open("showcase", true);
		Stage = &Editor->Selected.GetScene();
		Cube = Stage->FindEntityByName("Plain cube");
		Start = Cube.GetTransform();
		App().Click(ToScreen(Start.Translation));
		ASSERT_EQ(Editor->Selected, Cube);
	}

	glm::vec2 FindRow(Entity entity)
	{
		return App().FindWidget(fmt::format("Hierarchy/Rows/##{:016x}", uint64_t(entity.GetUUID())));
	}
	void Control(KeyCode key) { App().TapKeys(Key::LeftControl, key); }

	void Hold(glm::vec2 from, glm::vec2 to)
	{
		App().MoveMouse(from);
		App().Step();
		App().PressMouse();
		App().MoveMouse(to);
		App().Step(2);
	}

	Scene* Stage = nullptr;
	Entity Cube;
	Transform Start;
};

ON_BOTH_BACKENDS(Editing);

TEST_P(Editing, TheInspectorEditsTextAndTheFileMenuSavesIt)
{
	const Entity label = Editor->Selected = Stage->CreateEntity("Label");
	label.AddComponent<TextComponent>();
	App().TapKey(Key::F2);
	App().Step(2);
	App().Type(U"Title");
	App().TapKey(Key::Enter);
	ClickWidget("Properties/Text/##Text");
	App().TapKeys(Key::LeftControl, Key::A);
	App().Type(U"one");
	App().TapKey(Key::Enter);
	App().Type(U"two");
	const std::filesystem::path font = "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf";
	App().EnterText("Properties/Text/##Font", font.u32string());
	ClickWidget("Tools/File");
	ClickWidget("/Save as…");
	App().EnterText("/##Path", (Folder / "titled.json").u32string());

	Stage->Clear();
	Control(Key::O);
	App().EnterText("/##Path", (Folder / "titled.json").u32string());
	const auto& text = Stage->FindEntityByName("Title").GetComponent<TextComponent>();
	EXPECT_EQ(text.TextString, "one\ntwo");
	ASSERT_TRUE(text.FontAsset);
	EXPECT_EQ(text.FontAsset->GetPath(), font);
}

TEST_P(Editing, EachGizmoIsOneStepAndTheSavedSceneLooksTheSame)
{
	const float yaw = Editor->Controller.Yaw;
	const Image selected = CaptureScene();
	const glm::vec2 grabbed = OnGizmo({0.8f, 0, 0}), released = OnGizmo({-0.2f, 0, 0}), centerTo = OnGizmo({-1, 0, 0});
	App().Drag(grabbed, released);
	EXPECT_THAT(ToScreen(Cube.GetTransform().Translation), IsNear(centerTo, 0.5));
	EXPECT_EQ(Cube.GetTransform().Translation.z, Start.Translation.z);

	App().TapKey(Key::E);
	ClickWidget("Tools/Snap");
	App().Drag(OnGizmo({0.38f, 0, 0.92f}), OnGizmo({0.8f, 0, 0.6f}));
	EXPECT_THAT(glm::degrees(Cube.GetTransform().Rotation), IsNear(glm::vec3(0, 55 + 45, 0), 15.01));
	EXPECT_NEAR(std::remainder(glm::degrees(Cube.GetTransform().Rotation.y) - 55.0f, 15.0f), 0.0f, 1e-3f);

	ClickWidget("Tools/Scale");
	App().Drag(OnGizmo({0, 0.8f, 0}), OnGizmo({0, 1.6f, 0}));
	EXPECT_THAT(Cube.GetTransform().Scale, IsNear(glm::vec3(1, 2, 1), 1e-5));
	EXPECT_EQ(Editor->Controller.Yaw, yaw) << "a gizmo's drag is not the camera's";

	const Transform edited = Cube.GetTransform();
	for (int i = 0; i < 3; i++)
		Control(Key::Z);
	EXPECT_FALSE(Editor->History.CanUndo());
	App().MoveMouse(ToScreen(Start.Translation));
	App().TapKey(Key::W);
	EXPECT_EQ(CountDifferences(CaptureScene(), selected), 0u);
	for (int i = 0; i < 3; i++)
		Control(Key::Y);
	EXPECT_EQ(Cube.GetTransform(), edited);

	Control(Key::S);
	App().EnterText("/##Path", (Folder / "场景.json").u32string());
	App().Click({640, 700});
	const Image saved = CaptureScene();
	Open("showcase", true);
	App().GetWindow().Post<FileDropEvent>(std::vector{Folder / "场景.json"});
	App().Step(3);
	EXPECT_EQ(CountDifferences(CaptureScene(), saved), 0u);
}

TEST_P(Editing, LocalAndPlaneMovesWorkUnderATurnedParent)
{
	const Entity parent = Stage->CreateEntity();
	parent.GetTransform() = {{1, 0, 0}, {0.2f, 1, 0}, glm::vec3(-2.0f)};
	Cube.SetParent(parent);
	const auto getPlace = [&] { return glm::vec3(Cube.GetWorldMatrix()[3]); };
	App().Drag(OnGizmo({0.38f, 0, 0.38f}), OnGizmo({-0.4f, 0, 0}));
	EXPECT_NEAR(getPlace().y, Start.Translation.y, 1e-4f);
	EXPECT_LT(getPlace().x, Start.Translation.x - 1.0f);

	ClickWidget("Tools/Local");
	const glm::vec3 from = getPlace(),
	                ownZ = glm::normalize(Cube.GetWorldMatrix()[2]) * glm::sign(Cube.GetTransform().Scale.z);
	App().Drag(OnGizmo(ownZ * 0.8f), OnGizmo(ownZ * 1.4f));
	EXPECT_THAT(glm::normalize(getPlace() - from), IsNear(ownZ, 1e-3));
}

TEST_P(Editing, AChangeOfModeLetsADragFinishAndEscapeCancelsIt)
{
	Hold(OnGizmo({0, 0.8f, 0}), OnGizmo({0, 1.2f, 0}));
	App().TapKey(Key::R);
	App().TapKey(Key::Delete);
	App().MoveMouse(OnGizmo({0, 1.5f, 0}));
	App().ReleaseMouse();
	App().Step(2);
	const Transform moved = Cube.GetTransform();
	EXPECT_GT(moved.Translation.y, Start.Translation.y + 2.0f);
	EXPECT_EQ(moved.Scale, Start.Scale);

	Hold(OnGizmo({0, 0.8f, 0}), OnGizmo({0, -0.8f, 0}));
	EXPECT_NEAR(Cube.GetTransform().Scale.y, -1.0f, 0.01f);
	App().TapKey(Key::Escape);
	App().ReleaseMouse();
	App().Step(2);
	EXPECT_EQ(Cube.GetTransform(), moved);
	Control(Key::Z);
	EXPECT_EQ(Cube.GetTransform(), Start);
}

TEST_P(Editing, FieldsKeepWhatWasTypedThroughZeroAndGimbalLock)
{
	for (const auto& [field, text] : {std::pair{"Scale/X", U"0"},
	                                  {"Rotation/X", U"30"},
	                                  {"Rotation/Y", U"90"},
	                                  {"Rotation/Z", U"10"},
	                                  {"Scale/X", U"-1"},
	                                  {"Position/X", U"1e99"}})
		App().EnterText(fmt::format("Properties/{}/##Value", field), text);
	ClickWidget("Properties/Position/X/Reset");
	App().Drag(OnGizmo({0, 0.8f, 0}), OnGizmo({0, 1.2f, 0}));
	EXPECT_EQ(Cube.GetTransform().Rotation, glm::radians(glm::vec3(30, 90, 10)));
	EXPECT_EQ(Cube.GetTransform().Scale, glm::vec3(-1, 1, 1));
	EXPECT_EQ(Cube.GetTransform().Translation.x, 0.0f);
	EXPECT_GT(Cube.GetTransform().Translation.y, 1.0f);
}

TEST_P(Editing, TheHierarchyCreatesRenamesReparentsSearchesAndDeletes)
{
	ClickWidget("Hierarchy/Create");
	ClickWidget("/##Sphere");
	const Entity ball = Editor->Selected;
	App().EnterText("Properties/##Name", U"Ball ###%s");
	EXPECT_EQ(ball.GetName(), "Ball ###%s");
	App().Drag(FindRow(ball), FindRow(Cube));
	EXPECT_EQ(ball.GetParent(), Cube);
	EXPECT_THAT(ball.GetWorldMatrix()[3], IsNear(glm::vec4(0, 0, 0, 1), 1e-5));
	App().Drag(FindRow(Cube), FindRow(ball));
	ClickWidget("/OK");
	EXPECT_FALSE(Cube.GetParent());

	App().EnterText("Hierarchy/##Search", U"PLAIN");
	EXPECT_ERROR(FindRow(ball), "there is no");
	App().Click(FindRow(Cube));
	Control(Key::D);
	EXPECT_EQ(Editor->Selected.GetFirstChild().GetName(), ball.GetName());
	App().Click(FindRow(Cube));
	App().TapKey(Key::Delete);
	EXPECT_FALSE(ball);
	for (int i = 0; i < 5; i++)
		Control(Key::Z);
	EXPECT_EQ(Stage->GetEntityCount(), 7u);
	EXPECT_FALSE(Editor->History.HasUnsavedEdits());
}

TEST_P(Editing, ComponentsAreAddedEditedAndUndone)
{
	ClickWidget("Properties/Mesh/##Mesh");
	ClickWidget("/##cylinder");
	EXPECT_EQ(Cube.GetComponent<MeshComponent>().Mesh, MeshLibrary::Get("cylinder"));
	ClickWidget("Properties/Standard material/##Header"); // Folds it, so that the button below is in view.
	ClickWidget("Properties/Add component");
	ClickWidget("/##Camera");
	Editor->SetEditor<CameraComponent>(
	    [](CameraComponent& camera) { return ImGui::Checkbox("Flat", &camera.Orthographic); });
	ClickWidget("Properties/Camera/Flat");
	EXPECT_TRUE(Cube.GetComponent<CameraComponent>().Orthographic);
	ClickWidget("Tools/Undo");
	EXPECT_FALSE(Cube.GetComponent<CameraComponent>().Orthographic);
	for (int i = 0; i < 2; i++)
		Control(Key::Z);
	EXPECT_FALSE(Cube.HasComponent<CameraComponent>());
	EXPECT_EQ(Cube.GetComponent<MeshComponent>().Mesh, MeshLibrary::Get("cube"));
}

TEST_P(Editing, FramesPausesAndSteps)
{
	App().TapKey(Key::F);
	EXPECT_THAT(ToScreen(Start.Translation), IsNear(glm::vec2(640, 360), 0.5));
	EXPECT_LT(Editor->Controller.Distance, 8.0f);

	App().TapKey(Key::Space);
	EXPECT_EQ(Editor->OnUpdate(1.0f), 0.0f);
	ClickWidget("Tools/Step");
	EXPECT_NEAR(glm::degrees(Stage->FindEntityByName("Spinning cube").GetTransform().Rotation.y), 35.0f / 60.0f, 1e-4f);
}

TEST_P(Editing, WhatScriptsDoIsNotSavedAndStopPutsItBack)
{
	const Entity spinner = Editor->Selected = Stage->FindEntityByName("Spinning cube");
	Editor->OnUpdate(1.0f);
	App().Drag(OnGizmo({0, 0.8f, 0}), OnGizmo({0, 1.4f, 0}));
	App().PushLayer<ScriptedLayer>().ImGuiRender = [&] {
		ImGui::SetNextWindowPos({20, 600});
		ImGui::Begin("Mine");
		UI::EditTransform("", Cube.GetTransform());
		ImGui::End();
	};
	App().EnterText("Mine/Scale/X/##Value", U"3");
	const Transform playing = spinner.GetTransform();
	ASSERT_GT(playing.Rotation.y, 0.5f);
	Control(Key::S);
	App().EnterText("/##Path", (Folder / "level.json").u32string());
	Scene saved;
	saved.Load(Folder / "level.json");
	const Transform authored{playing.Translation, {playing.Rotation.x, 0.0f, 0.0f}, playing.Scale};
	EXPECT_EQ(saved.GetEntityByUUID(spinner.GetUUID()).GetTransform(), authored);
	EXPECT_EQ(saved.GetEntityByUUID(Cube.GetUUID()).GetTransform().Scale.x, 3.0f);

	ClickWidget("Tools/Stop");
	EXPECT_EQ(Editor->OnUpdate(1.0f), 0.0f);
	EXPECT_EQ(spinner.GetTransform(), authored);
	for (int i = 0; i < 2; i++)
		Control(Key::Z);
	EXPECT_EQ(spinner.GetTransform().Translation.y, 3.4f);
	ClickWidget("Tools/Play");
	EXPECT_EQ(Editor->OnUpdate(1.0f), 1.0f);
}

TEST_P(Editing, EscapeCancelsADragInAnotherPanelsGizmo)
{
	Cube.GetTransform().Translation.x += 0.5f; // As a script would.
	const glm::vec2 from = OnGizmo({0.8f, 0, 0}), to = OnGizmo({0.3f, 0, 0});
	Editor->Selected = {};
	App().PushLayer<ScriptedLayer>().ImGuiRender = [&] { UI::Gizmo("Mine", Cube.GetTransform(), Editor->GetCamera()); };
	Hold(from, to);
	EXPECT_TRUE(Editor->History.HasUnsavedEdits());
	App().TapKey(Key::Escape);
	EXPECT_EQ(Cube.GetTransform().Translation.x, Start.Translation.x + 0.5f);
	Editor->Stop();
	EXPECT_EQ(Cube.GetTransform(), Start);
	EXPECT_FALSE(Editor->History.HasUnsavedEdits());
}

TEST_P(Editing, TheInspectorEditsReferencesListsAndGroups)
{
	Quest::Register();
	Editor->Stop();
	const Quest& quest = (Editor->Selected = Stage->CreateEntity()).AddComponent<Quest>(Quest{.Route = {{1, 1, 1}}});
	App().Resize(1280, 1200);
	App().Drag(FindRow(Cube), App().FindWidget("Properties/Quest/##Target"));
	EXPECT_EQ(quest.Target, Cube);
	ClickWidget("Properties/Quest/Prize/##Giver");
	ClickWidget(fmt::format("/##{:016x}", uint64_t(Cube.GetUUID())));
	EXPECT_EQ(quest.Prize.Giver, Cube);
	ClickWidget("Properties/Quest/Route/Add");
	App().EnterText("Properties/Quest/Route/2/2/Y/##Value", U"5");
	ClickWidget("Properties/Quest/Route/2/Up");
	EXPECT_THAT(quest.Route, ElementsAre(glm::vec3(0, 5, 0), glm::vec3(1)));
	ClickWidget("Properties/Quest/Route/1/×");
	EXPECT_THAT(quest.Route, ElementsAre(glm::vec3(1)));
	Control(Key::Z);
	EXPECT_EQ(quest.Route.size(), 2u);
}

TEST_P(Editing, APrefabIsAddedFollowsItsFileAndIsUnpacked)
{
	const auto write = [&](const std::string& name) {
		return Folder.Write("part.json",
		                    SceneFileTest::Wrap(R"({"id": "1"}, {"id": "2", "parent": "1", "name": ")" + name + "\"}"));
	};
	ClickWidget("Hierarchy/Create");
	ClickWidget("/Prefab…");
	App().EnterText("/##Path", write("Old").u32string());
	const Entity part = Editor->Selected.GetFirstChild();
	write("Newer");
	EXPECT_TRUE(StepUntil([&] { return part.GetName() == "Newer"; }));
	ClickWidget("Properties/Unpack");
	EXPECT_FALSE(Prefab::FindInstance(part));
	Control(Key::Z);
	ClickWidget("Tools/Stop");
	EXPECT_EQ(Prefab::FindInstance(part), Editor->Selected);
}

TEST_P(Editing, UnsavedEditsAreNotLostWithoutAsking)
{
	App().TapKey(Key::Delete);
	PickScene("grid");
	ClickWidget("/Cancel");
	App().GetWindow().Post<FileDropEvent>(std::vector{Folder.Write("other.json", "not a scene")});
	ClickWidget("/Discard");
	ClickWidget("/OK");
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("other.json: parse error")));
	EXPECT_EQ(Stage->GetEntityCount(), 6u);

	for (const char* name : {"no/folder.json", "other.json"})
	{
		App().GetWindow().Post<WindowCloseEvent>();
		ClickWidget("/Save");
		App().EnterText("/##Path", (Folder / name).u32string());
		EXPECT_TRUE(App().IsRunning());
		ClickWidget(name[0] == 'n' ? "/OK" : "/Replace");
	}
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("folder.json: cannot be written")));
	EXPECT_FALSE(App().IsRunning());
	EXPECT_THAT(Files::Read(Folder / "other.json", 1 << 20), HasSubstr("Spinning cube"));
}

using SceneDrawing = BackendTest;
ON_BOTH_BACKENDS(SceneDrawing);

TEST_P(SceneDrawing, ItsCameraSeesTranslucentMeshesFromBackToFront)
{
	Scene scene;
	const Ref<Shader> flat = MakeFlatShader();
	for (const auto& [z, color] :
	     {std::pair{2.0f, glm::vec4(1, 0, 0, 0.5f)}, {1.0f, {0, 1, 0, 0.5f}}, {0.0f, {0, 0, 1, 1}}})
	{
		const Entity entity = scene.CreateEntity();
		entity.GetTransform().Translation = {10, 0, z};
		entity.AddComponent<MeshComponent>(MeshLibrary::Get("quad"));
		entity.AddComponent<MaterialComponent>(color, nullptr, flat);
	}
	App();
	EXPECT_ERROR(scene.Render(), "no entity has a primary CameraComponent");
	const Entity camera = scene.CreateEntity();
	camera.AddComponent<CameraComponent>();
	camera.GetTransform().Translation = {10, 0, 5};
	App().PushLayer<ScriptedLayer>().Update = [&](Timestep) { scene.Render(); };
	App().Step();
	EXPECT_THAT(TestApp::Capture().At(32, 32), IsNear(Pixel(128, 64, 64, 255), 1));
}

TEST_P(SceneDrawing, TheHierarchyDecidesBetweenCamerasAndBetweenQuadsInOnePlane)
{
	for (const Pixel color : {Red, Green})
		SavePng({color.r + 1u, 1, std::vector(color.r + 1u, color)}, Folder / fmt::format("{}.png", color.r));
	for (const bool lit : {false, true})
	{
		Scene scene;
		const auto addQuad = [&](float x, Pixel color) {
			const Entity quad = scene.CreateEntity();
			const Ref<Texture2D> texture = Assets::Get<Texture2D>(Folder / fmt::format("{}.png", color.r));
			quad.GetTransform().Translation.x = x;
			quad.AddComponent<MeshComponent>(MeshLibrary::Get("quad"));
			if (lit)
				quad.AddComponent<StandardMaterial>(StandardMaterial{.Unlit = true, .BaseColorMap = texture});
			else
				quad.AddComponent<MaterialComponent>(glm::vec4(1.0f), texture);
			return quad;
		};
		const auto addCamera = [&](float x) {
			const Entity camera = scene.CreateEntity();
			camera.GetTransform().Translation = {x, 0, 3};
			camera.AddComponent<CameraComponent>();
			return camera;
		};
		const Entity spare = addCamera(50), first = addCamera(0), second = addCamera(50), aside = addQuad(1.5f, Green);
		scene.Place(spare, {}, {});
		addQuad(0, Red);
		const Entity top = addQuad(0, Green);
		auto& layer = App().PushLayer<ScriptedLayer>();
		layer.Update = [&](Timestep) { scene.Render(); };
		const auto look = [&] {
			App().Step();
			const Pixel middle = TestApp::Capture().At(32, 32);
			return middle.g > middle.r + 50 ? "green" : middle.r > middle.g + 50 ? "red" : "nothing";
		};
		EXPECT_STREQ(look(), "green") << lit;
		scene.DestroyEntity(aside);
		scene.DestroyEntity(spare);
		EXPECT_STREQ(look(), "green") << lit;
		scene.Place(top, {}, first);
		EXPECT_STREQ(look(), "red") << lit;
		scene.Save(Folder / "quads.json");
		scene.Place(second, {}, first);
		EXPECT_STREQ(look(), "nothing") << lit;
		scene.Load(Folder / "quads.json");
		EXPECT_STREQ(look(), "red") << lit;
		App().PopLayer(&layer);
	}
}

TEST_P(SceneDrawing, ScenesThatShareAViewLookAsWithOneEach)
{
	std::array<Scene, 2> scenes;
	std::array<SceneView, 2> views;
	for (size_t i = 0; i < scenes.size(); i++)
	{
		const Entity sun = scenes[i].CreateEntity(), floor = scenes[i].CreateEntity();
		sun.GetTransform() = {{0, 1, 0}, {-1.2f, float(i), 0}};
		sun.AddComponent<DirectionalLight>().Softness = float(i);
		floor.GetTransform().Scale = {6, 0.1f, 6};
		for (const Entity box : {sun, floor})
			box.AddComponent<MeshComponent>();
	}
	PerspectiveCamera camera(60.0f, 1.0f);
	camera.LookAt({3, 4, 3}, {});
	bool shared = true;
	Start(128, 64).PushLayer<ScriptedLayer>().Update = [&](Timestep) {
		for (size_t i = 0; i < scenes.size(); i++)
		{
			RenderCommand::SetViewport(int(i) * 64, 0, 64, 64);
			shared ? scenes[i].Render(camera) : views[i].Render(scenes[i], camera);
		}
	};
	App().Step(2);
	const Image together = TestApp::Capture();
	shared = false;
	App().Step();
	EXPECT_EQ(CountDifferences(TestApp::Capture(), together), 0u);
	EXPECT_GT(CountDifferences(Crop(together, 0, 0, 64, 64), Crop(together, 64, 0, 64, 64), 8), 20u);
}

TEST_P(SceneDrawing, EachPressReachesOneFixedStepOfAScript)
{
	struct Jumper : ScriptableEntity
	{
		void OnFixedUpdate(Timestep) override { Jumps += Input::WasKeyPressedThisFrame(Key::Space); }
		int Jumps = 0;
	};
	for (const float step : {1.0f / 250.0f, 1.0f / 20.0f})
	{
		Scene scene;
		auto& script = scene.CreateEntity().AddComponent<NativeScriptComponent>();
		script.Bind<Jumper>();
		auto& layer = App().PushLayer<ScriptedLayer>();
		layer.Update = [&](Timestep) { scene.OnUpdate(step); };
		for (int i = 0; i < 3; i++)
			App().TapKey(Key::Space, 6);
		EXPECT_EQ(script.Find<Jumper>()->Jumps, 3) << step;
		App().PopLayer(&layer);
	}
}

TEST_P(SceneDrawing, AHierarchy10000DeepIsDrawnEditedSavedAndLoaded)
{
	Start(900, 300);
	Scene scene;
	SceneEditor editor(scene);
	for (int i = 0; i < 10'000; i++)
	{
		const Entity parent = std::exchange(editor.Selected, scene.CreateEntity());
		editor.Selected.SetParent(parent, false);
		editor.Selected.AddComponent<MeshComponent>();
		editor.Selected.GetTransform().Translation.x = 1.0f;
	}
	auto& layer = App().PushLayer<ScriptedLayer>();
	layer.Update = [&](Timestep step) {
		editor.OnUpdate(step);
		scene.Render(editor.GetCamera());
	};
	layer.ImGuiRender = [&] { editor.OnImGuiRender(); };
	editor.FrameSelection();
	App().Step(2);
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
	EXPECT_EQ(scene.Pick({{10'000, 0, 5}}), editor.Selected);

	const UUID last = editor.Selected.GetUUID();
	editor.History.Delete(scene.GetFirstRoot());
	editor.History.Undo();
	scene.Save(Folder / "deep.json");
	scene.Load(Folder / "deep.json");
	EXPECT_EQ(scene.GetEntityByUUID(last).GetWorldMatrix()[3].x, 10'000.0f);
}

TEST_P(SceneDrawing, APlainLayerGetsAGizmoWithNoScene)
{
	Transform transform;
	Start(400, 400).PushLayer<ScriptedLayer>().ImGuiRender = [&] {
		UI::Gizmo("Player", transform, OrthographicCamera(-2, 2, -2, 2));
	};
	App().Drag({260, 200}, {310, 170});
	EXPECT_THAT(transform.Translation, IsNear(glm::vec3(0.5f, 0, 0), 1e-4));
}
