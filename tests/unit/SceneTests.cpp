#include "support/SceneFileTest.h"

#include <nlohmann/json.hpp>

namespace {

struct Health
{
	int Points = 3;
};

struct Counted : ScriptableEntity
{
	void OnCreate() override { Calls += 'c'; }
	void OnUpdate(Timestep) override
	{
		Calls += 'u';
		if (GetEntity().GetName() == "Doomed")
			GetEntity().GetScene().DestroyEntity(GetEntity());
	}
	void OnDestroy() override { Calls += GetEntity() ? 'd' : '?'; }

	static inline std::string Calls;
};

}

TEST(Scenes, AHandleKnowsWhenItsEntityOrSceneIsGone)
{
	auto scene = CreateScope<Scene>();
	const Entity parent = scene->CreateEntity("Parent"), child = scene->CreateEntity("Child");
	child.SetParent(parent);
	child.AddComponent<Health>(5);
	EXPECT_ERROR(child.AddComponent<Health>(), "'Child' already has a (anonymous namespace)::Health");
	EXPECT_ERROR(parent.GetComponent<Health>(), "'Parent' has no");
	EXPECT_ERROR(parent.SetParent(child), "cycle");
	scene->DestroyEntity(parent);
	const Entity reused = scene->CreateEntity();
	EXPECT_FALSE(child);
	EXPECT_FALSE(reused.HasComponent<Health>());
	EXPECT_ERROR(child.GetName(), "was destroyed");

	scene.reset();
	Scene another;
	for (int i = 0; i < 3; i++)
		another.CreateEntity();
	EXPECT_FALSE(reused);
	EXPECT_ERROR(Entity().GetName(), "is empty");
}

TEST(Scenes, EachMayCreateAndDestroy)
{
	Scene scene;
	std::vector<Entity> entities;
	for (int i = 0; i < 1200; i++)
		entities.emplace_back(scene.CreateEntity()).AddComponent<Health>(i);
	int visits = 0;
	scene.Each<Health, Transform>([&](Entity, Health& health, Transform&) {
		visits++;
		scene.CreateEntity().AddComponent<Health>(-1);
		scene.DestroyEntity(entities[size_t(health.Points) + 1]);
	});
	EXPECT_EQ(visits, 600);
	EXPECT_EQ(scene.GetPool<Health>().GetSize(), 1200u);
	for (int i = 0; i < 1200; i += 2)
		ASSERT_EQ(entities[size_t(i)].GetComponent<Health>().Points, i);
}

TEST(Scenes, ScriptsStartRunAndEndOnce)
{
	Counted::Calls.clear();
	{
		Scene scene;
		scene.CreateEntity("Doomed").AddComponent<NativeScriptComponent>().Bind<Counted>();
		scene.CreateEntity().AddComponent<NativeScriptComponent>().Bind<Counted>();
		scene.OnUpdate(0.1f);
		scene.OnUpdate(0.1f);
	}
	EXPECT_EQ(Counted::Calls, "cudcuud");
}

TEST(Scenes, ReparentingKeepsTheWorldPoseAndMirrors)
{
	Scene scene;
	const Entity parent = scene.CreateEntity(), child = scene.CreateEntity();
	parent.GetTransform() = {{1, 2, 3}, glm::radians(glm::vec3(30, 90, 10)), {2, -2, 2}};
	child.GetTransform() = {{-4, 0, 1}, {0.3f, 0.2f, 2}, {1, 3, -0.5f}};
	const glm::mat4 world = child.GetWorldMatrix();
	for (const Entity above : {parent, Entity()})
	{
		child.SetParent(above);
		for (int column = 0; column < 4; column++)
			EXPECT_THAT(child.GetWorldMatrix()[column], IsNear(world[column], 1e-4));
	}
	parent.GetTransform().Scale.x = 0.0f;
	EXPECT_ERROR(child.SetParent(parent), "scale is 0");
	EXPECT_FALSE(child.GetParent());
}

TEST(Scenes, PickingFindsTheNearestTriangle)
{
	Scene scene;
	const Entity wall = scene.CreateEntity(), ball = scene.CreateEntity();
	wall.AddComponent<MeshComponent>();
	wall.GetTransform() = {{0, 0, -3}, {}, {4, -4, 0}};
	ball.AddComponent<MeshComponent>(MeshLibrary::Get("sphere"));
	EXPECT_EQ(scene.Pick({{0.3f, 0.3f, 5}}), ball);
	EXPECT_EQ(scene.Pick({{0.45f, 0.45f, 5}}), wall) << "inside the ball's box, but past the ball";
	EXPECT_EQ(scene.Pick({{0, 0, -1}}), wall);
	EXPECT_FALSE(scene.Pick({{2.1f, 0, 5}}));
	scene.CreateEntity().AddComponent<SpriteRendererComponent>();
	EXPECT_FALSE(scene.Pick({{9, 9, 5}, {1, 0, 0}})) << "along a sprite's plane";
}

using SceneFiles = SceneFileTest;

TEST_F(SceneFiles, TheVersion1SampleOpensWholeAndLosesNothingWhereverItIsMoved)
{
	const std::string sample = Files::Read(ENGINE_SOURCE_DIR "/tests/samples/version1.json", 1 << 20);
	for (const std::string asset : {"Sandbox/assets/textures/Crate.png", "Sandbox/assets/shaders/ShadedCube.glsl"})
		Folder.Write(asset, Files::Read(ENGINE_SOURCE_DIR "/" + asset, 1 << 20));
	Loaded.Load(Folder.Write("tests/samples/a.json", sample));
	const Entity ball = Loaded.GetEntityByUUID(0xFEDCBA9876543210);
	EXPECT_EQ(ball.GetName(), "球 \"%s##\"");
	EXPECT_THAT(ball.GetWorldMatrix()[3], IsNear(glm::vec4(1, 2.5f, 0, 1), 1e-6));
	EXPECT_EQ(ball.GetComponent<CameraComponent>().FieldOfView, 45.0f);
	EXPECT_TRUE(ball.GetParent().GetComponent<MaterialComponent>().Texture->IsLoaded());
	nlohmann::json expected = nlohmann::json::parse(sample);
	expected["version"] = 2;
	EXPECT_EQ(nlohmann::json::parse(Save("tests/samples/b.json")), expected);
	EXPECT_THAT(Save("top.json"), HasSubstr(R"("file": "Sandbox/assets/textures/Crate.png")"));
}

TEST_F(SceneFiles, FloatsComeBackExactly)
{
	Random random(9);
	std::vector<uint32_t> patterns = {0x80000000, 0x15AE43FD, 1, 0x7F7FFFFF};
	while (patterns.size() < 3000)
		patterns.push_back(uint32_t(random.Generator()) & 0xFF7FFFFF);
	for (const uint32_t bits : patterns)
		Loaded.CreateEntity().GetTransform().Scale.y = std::bit_cast<float>(bits);
	Save();
	Loaded.Load(Folder / "scene.json");
	const std::vector<Entity> entities = Loaded.ListTree();
	for (size_t i = 0; i < patterns.size(); i++)
		ASSERT_EQ(std::bit_cast<uint32_t>(entities.at(i).GetTransform().Scale.y), patterns[i]);
}

TEST_F(SceneFiles, ABomCrlfAndAnyOrderLoad)
{
	Loaded.Load(Folder.Write("场景.json",
	                         "\xEF\xBB\xBF{\"entities\": [{\"parent\": \"1\", \"name\": \"ã\", \"id\": "
	                         "\"2\"},\r\n{\"id\": \"1\"}],\r\n\"version\": 1, \"format\": \"engine-scene\"}\r\n"));
	EXPECT_EQ(Loaded.FindEntityByName("ã").GetParent().GetUUID(), 1u);
}

TEST_F(SceneFiles, WhatIsSavedLoadsOrTheSaveIsRefused)
{
	struct Lives
	{
		int Count = 0;
	};
	RegisterComponent<Lives>("Lives", [](Lives& lives, Fields& fields) {
		fields("Count", lives.Count, Fields::Range{0, 9});
	});
	EXPECT_ERROR(RegisterComponent<Lives>("Sprite", [](Lives&, Fields&) {}), "clashes with");
	SavePng({1, 1, {Red}}, Folder / "a.png");
	const ErrorCapture formatIsRefused;
	const Entity entity = Loaded.CreateEntity();
	entity.AddComponent<Lives>(-1);
	entity.AddComponent<SpriteRendererComponent>().Texture =
	    Texture2D::Create(Folder / "a.png", {.Format = ImageFormat::Depth});
	const std::string saved = Save();
	Loaded.Load(Folder / "scene.json");
	EXPECT_EQ(Save(), saved);
	EXPECT_EQ(Loaded.GetFirstRoot().GetComponent<Lives>().Count, -1) << "a range is only for the slider";
	EXPECT_ERROR(
	    Loaded.Load(Folder.Write("half.json", Wrap(R"({"id": "1", "components": {"Lives": {"Count": 0.5}}})"))),
	    "must be a whole number");

	Ref<Texture2D>& texture = Loaded.GetFirstRoot().GetComponent<SpriteRendererComponent>().Texture;
	texture = Texture2D::Create(1, 1);
	EXPECT_ERROR(Save(), "was not loaded from a file");
	SavePng({1, 1, {Red}}, Folder / "a\\b.png");
	texture = Texture2D::Create(Folder / "a\\b.png");
	EXPECT_ERROR(Save(), "has a backslash");
}

TEST_F(SceneFiles, ABadFileNamesItsPlaceAndChangesNothing)
{
	const Entity kept = Loaded.CreateEntity("Kept");
	const auto withTexture = [](const std::string& setting) {
		return Wrap(R"({"id": "1", "components": {"Sprite": {"Texture": {"file": "a.png", )" + setting + "}}}}");
	};
	const std::vector<std::pair<std::string, std::string>> cases = {
	    {"", "the file is empty"},
	    {"{\n\"format\": \"engine-sc", "line 2"},
	    {"[1]", "this is not a scene"},
	    {R"({"entities": [{"future": 1}], "format": "engine-scene", "version": 3})", "Open it with a newer one"},
	    {Wrap("7"), "\"entities\" must be a list of objects, but is 7"},
	    {Wrap(R"({"id": "1", "name": "A", "scale": [1, "2", 3]})"),
	     "entity 1 ('A'): \"scale\" must be a list of 3 numbers"},
	    {Wrap(R"({"id": "1", "scale": [1, 1e99, 3]})"), "\"scale\" must be a list of 3 numbers"},
	    {Wrap(R"({"id": "1", "translaton": [1, 2, 3]})"), "Did you mean \"translation\"?"},
	    {Wrap(R"({"id": 1})"), "\"id\" must be"},
	    {Wrap(R"({"id": "1"}, {"id": "01"})"), "entity 2 ('Entity'): the ID 0000000000000001 is used twice"},
	    {Wrap(R"({"id": "1", "parent": "2"}, {"id": "2", "parent": "1"})"),
	     "entity 2 ('Entity'): its parent 0000000000000001 makes a cycle"},
	    {Wrap(R"({"id": "1", "parent": "9"})"), "is not in the file"},
	    {Wrap(R"({"id": "1", "components": {"Camera": {"Near": true}}})"), "Camera: \"Near\" must be a number"},
	    {Wrap(R"({"id": "1", "components": {"Mesh": {"Mesh": "teapot"}}})"), "there is no mesh 'teapot'"},
	    {R"({"format": "engine-scene", "version": 0, "entities": []})", "\"version\" must be a whole number from 1 up"},
	    {std::string("\xFF\xFE{\0", 4), "this is UTF-16"},
	    {Wrap("{\"id\": \"1\"},\n\n{\"id\" \"2\"}"), "line 3"},
	    {Wrap(R"({"id": "1", "components": {"Quest": {"Route": [[1, 2]]}}})"), "Quest: \"Route\" must be a list of 3"},
	    {Wrap(R"({"id": "1", "components": {"Quest": {"Extras": {}}}})"), "\"Extras\" must be a list"},
	    {Wrap(R"({"id": "1", "components": {"Quest": {"Prize": 3}}})"), "\"Prize\" must be an object"},
	    {Wrap(R"({"id": "1", "components": {"Quest": {"Target": 3}}})"), "\"Target\" must be up to 16"},
	    {Wrap(R"({"id": "1", "prefab": 3})"), "\"prefab\" must be a path"},
	    {Wrap(R"({"id": "1", "components": []})"), "\"components\" must be an object"},
	    {Wrap(R"({"id": "1", "components": {"Sprite": {"Texture": 7}}})"), "must be a path, or an object"},
	    {Wrap(R"({"id": "1", "components": {"Material": {"Shader": 7}}})"), "\"Shader\" must be a path"},
	    {Wrap(R"({"id": "1", "components": {"Mesh": {"Mesh": {"model": "a.glb"}}}})"), "\"name\" must be text"},
	    {withTexture(R"("mips": "no")"), "\"mips\" must be true or false"},
	    {withTexture(R"("filter": "nearest")"), "Did you mean \"filters\"?"},
	    {withTexture(R"("filters": ["nearest"])"), "must be a list of two"},
	    {withTexture(R"("filters": ["nearest", "near"])"), "must be linear or nearest, not 'near'"},
	    {Wrap(R"({"id": "1", "components": {"X": {"y": )" + std::string(100'000, '[')),
	     "entity 1 nests more than 64 deep"},
	};
	for (const auto& [text, message] : cases)
	{
		const auto path = Folder.Write("bad.json", text);
		EXPECT_THAT([&] { Loaded.Load(path); },
		            testing::ThrowsMessage<Error>(AllOf(HasSubstr("bad.json: "), HasSubstr(message))));
	}
	EXPECT_ERROR(Loaded.Load("absent.json"), "absent.json: no such file");
	std::filesystem::resize_file(Folder / "bad.json", size_t(600) << 20);
	EXPECT_ERROR(Loaded.Load(Folder / "bad.json"), "over the limit of 512 MiB");
	EXPECT_THAT(Loaded.ListTree(), ElementsAre(kept));
}

TEST_F(SceneFiles, AFailedSaveKeepsTheOldFile)
{
	const Entity entity = Loaded.CreateEntity("Odd");
	const std::string before = Save();
	entity.AddComponent<MeshComponent>(Mesh::Cube().Upload());
	EXPECT_ERROR(Save(), "entity 'Odd': its mesh has no name");
	entity.GetTransform().Scale.x = std::nanf("");
	EXPECT_ERROR(Save(), "its scale is nan");
	EXPECT_EQ(Files::Read(Folder / "scene.json", 999), before);
}

TEST_F(SceneFiles, RandomEditsAllUndoneGiveBackTheSameFile)
{
	RegisterComponent<Health>("Health", [](Health& health, Fields& fields) { fields("Points", health.Points); });
	Random random(11);
	for (int i = 0; i < 20; i++)
		Loaded.CreateEntity(std::to_string(i)).AddComponent<Scope<int>>(CreateScope<int>(i));
	const std::string before = Save();
	SceneHistory history(Loaded);
	for (int i = 0; i < 600; i++)
	{
		std::vector<Entity> all = Loaded.ListTree();
		const Entity a = all.empty() ? Entity() : random.Pick(all),
		             b = all.empty() || random.Below(5) == 0 ? Entity() : random.Pick(all);
		switch (a ? random.Below(9) : 0)
		{
		case 0: history.NoteCreated(Loaded.CreateEntity()); break;
		case 1: history.NoteCreated(Loaded.DuplicateEntity(a)); break;
		case 2: history.Delete(a); break;
		case 3: history.SetComponent(a, GetComponentType<Health>(), b ? CreateRef<Health>(Health{i}) : nullptr); break;
		case 4:
			history.NoteChanged(
			    a, GetComponentType<Transform>(),
			    CreateRef<Transform>(std::exchange(
			        a.GetTransform(), {random.Vector(-3, 3), random.Vector(-3, 3), random.Vector(0.5f, 2)})));
			break;
		case 5: history.Undo(); break;
		case 6: history.Redo(); break;
		default:
			if (a.Contains(b))
				EXPECT_ERROR(history.Reparent(a, b), "cycle");
			else
				history.Reparent(a, b);
		}
	}
	while (history.CanRedo())
		history.Redo();
	const std::string after = Save();
	EXPECT_TRUE(history.HasUnsavedEdits());
	EXPECT_THAT(after, AllOf(HasSubstr("\"parent\""), HasSubstr("\"Points\"")));
	while (history.CanUndo())
		history.Undo();
	EXPECT_EQ(Save(), before);
	EXPECT_FALSE(history.HasUnsavedEdits());
	for (const Entity entity : Loaded.ListTree())
		EXPECT_EQ(std::to_string(*entity.GetComponent<Scope<int>>()), entity.GetName());
	while (history.CanRedo())
		history.Redo();
	EXPECT_EQ(Save(), after);
}

TEST(DeepChain, SetParentKeepsThePoseHoweverAnAncestorWasMoved)
{
	Scene scene;
	std::vector<Entity> chain = {scene.CreateEntity()};
	Transform& root = chain[0].GetTransform();
	const auto addLink = [&] {
		const Entity link = scene.CreateEntity();
		link.GetTransform().Translation.x = float(chain.size());
		link.SetParent(chain.back());
		chain.push_back(link);
		return glm::vec3(link.GetWorldMatrix()[3]) - glm::vec3(chain.size() - 1, 0, 0);
	};
	while (chain.size() < 600)
		addLink();
	Transform& near = chain[550].GetTransform();
	const std::vector<std::function<void()>> moves = {[&] { root.Translation.y += 1; },
	                                                  [&] { near.Translation.y += 1; },
	                                                  [&] { chain[100].GetTransform().Translation.y += 1; },
	                                                  [&] {
		                                                  scene.Each<Transform>([&](Entity entity, Transform& moved) {
			                                                  moved.Translation.y += entity == chain[90] ? 1.0f : 0.0f;
		                                                  });
	                                                  },
	                                                  [&] { scene.Place(chain[80], chain[70], {}); }};
	for (size_t i = 0; i < moves.size(); i++)
	{
		addLink();
		moves[i]();
		EXPECT_EQ(addLink(), glm::vec3(0.0f)) << i;
	}
	EXPECT_TRUE(chain[300].Contains(chain.back()));
	EXPECT_FALSE(chain[75].Contains(chain.back()));
	EXPECT_ERROR(chain[3].SetParent(chain.back()), "cycle");
}
