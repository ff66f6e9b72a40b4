#include "support/SceneFileTest.h"

class Prefabs : public SceneFileTest
{
public:
	Prefabs()
	{
		Tree.AddComponent<Quest>(Quest{.Level = 2, .Target = Apple});
		Crown.AddComponent<MeshComponent>();
		Crown.AddComponent<MaterialComponent>();
		Publish();
	}

	void Publish() { Source.Save(Folder / "tree.json"); }
	Entity Plant() { return Loaded.Instantiate(Folder / "tree.json"); }

	Scene Source;
	Entity Tree = Source.CreateEntity("Tree"), Trunk = AddChild(Tree, "Trunk"), Crown = AddChild(Tree, "Crown"),
	       Apple = AddChild(Crown, "Apple");
};

TEST_F(Prefabs, AnInstanceIsOneShortRecordAndLeadsToItsOwnParts)
{
	const Entity first = Plant(), second = Loaded.DuplicateEntity(first);
	EXPECT_EQ(Outline(second), "Tree(Trunk Crown(Apple))");
	EXPECT_THAT(Save(), testing::Not(testing::AnyOf(HasSubstr("Crown"), HasSubstr("overrides"), HasSubstr("Quest"))));
	Reopen();
	for (const Entity root : {Loaded.GetFirstRoot(), Loaded.GetFirstRoot().GetNextSibling()})
	{
		EXPECT_EQ(root.GetComponent<Quest>().Target, Loaded.ListTree(root).back());
		EXPECT_EQ(Prefab::FindInstance(Loaded.ListTree(root).back()), root);
	}
	Prefab::Unpack(Loaded.GetFirstRoot());
	EXPECT_THAT(Save(), HasSubstr("Crown"));
}

TEST_F(Prefabs, SavingOneUpdatesItsInstancesAndKeepsTheirOverrides)
{
	Plant().GetComponent<Quest>().Prize.Coins = 50;
	Find("Tree").GetTransform().Translation.x = 9.0f;
	Find("Crown").GetComponent<MaterialComponent>().Color.r = 0.25f;
	Find("Crown").RemoveComponent<MeshComponent>();
	Find("Apple").AddComponent<Sky>();
	AddChild(Find("Crown"), "Nest");
	Loaded.Place(Find("Nest"), Find("Crown"), Find("Apple"));
	Loaded.DestroyEntity(Find("Trunk"));
	Loaded.CreateEntity("Bird").AddComponent<Quest>().Target = Find("Apple");
	const Entity crown = Find("Crown");
	Save();

	Tree.GetComponent<Quest>().Level = 3;
	Tree.GetComponent<Quest>().Prize = {5, Crown};
	Tree.GetTransform() = {{1, 1, 1}, {}, glm::vec3(2.0f)};
	Crown.GetComponent<MaterialComponent>().Color = {0, 1, 0, 1};
	Crown.GetTransform().Translation.y = 4.0f;
	AddChild(Tree, "Root").AddComponent<PointLight>();
	Publish();
	EXPECT_EQ(Find("Crown"), crown);
	for (const bool fromTheOlderFile : {false, true})
	{
		if (fromTheOlderFile)
			Loaded.Load(Folder / "scene.json");
		const Quest& quest = Find("Tree").GetComponent<Quest>();
		EXPECT_EQ(Outline(Find("Tree")), "Tree(Crown(Nest Apple) Root)");
		EXPECT_EQ(Find("Tree").GetTransform(), (Transform{{9, 0, 0}, {}, glm::vec3(2.0f)}));
		EXPECT_EQ(std::tuple(quest.Level, quest.Prize.Coins, quest.Prize.Giver), std::tuple(3, 50, Find("Crown")));
		EXPECT_EQ(Find("Crown").GetComponent<MaterialComponent>().Color, glm::vec4(0.25f, 1, 1, 1));
		EXPECT_EQ(Find("Crown").GetTransform().Translation.y, 4.0f);
		EXPECT_FALSE(Find("Crown").HasComponent<MeshComponent>());
		EXPECT_TRUE(Find("Apple").HasComponent<Sky>() && Find("Root").HasComponent<PointLight>());
		EXPECT_EQ(Find("Bird").GetComponent<Quest>().Target, Find("Apple"));
	}
}

TEST_F(Prefabs, WhatWasDoneToAPartOutlivesItAndComesBackWithIt)
{
	Plant();
	AddChild(Find("Apple"), "Worm").AddComponent<Quest>().Target = Find("Crown");
	Find("Crown").GetComponent<MaterialComponent>().Color.r = 0.5f;
	const std::string whole = Save();
	SceneHistory history(Source);
	for (const bool reopens : {false, true})
	{
		history.Delete(Crown);
		Publish();
		if (reopens)
			Reopen();
		EXPECT_EQ(Outline(Find("Tree")), "Tree(Trunk Worm)");
		history.Undo();
		Publish();
		EXPECT_EQ(Outline(Find("Tree")), "Tree(Trunk Crown(Apple(Worm)))");
		EXPECT_EQ(Save(), whole);
	}
}

TEST_F(Prefabs, ALevelOpensHoweverItsPrefabIsRearranged)
{
	for (uint32_t seed = 0; seed < 40; seed++)
	{
		SCOPED_TRACE(seed);
		Random random(seed);
		const auto shuffle = [&](Scene& scene, const std::string& prefix) {
			for (int step = 0; step < 3; step++)
			{
				std::vector<Entity> all = scene.ListTree();
				const Entity a = random.Pick(all), b = random.Pick(all);
				if (const uint32_t kind = random.Below(4); kind == 0)
					AddChild(a, prefix + std::to_string(step));
				else if (kind == 1 && a.GetParent())
					scene.DestroyEntity(a);
				else if (kind == 2 && !a.Contains(b))
					a.SetParent(b, false);
				else
					a.GetTransform().Scale.x = float(step + 2);
			}
		};
		Loaded.Clear();
		Plant();
		shuffle(Loaded, "Mine");
		Save();
		const auto listMine = [](const Scene& scene) {
			std::multiset<std::string> names;
			for (const Entity entity : scene.ListTree())
				if (entity.GetName().starts_with("Mine"))
					names.insert(entity.GetName());
			return names;
		};
		const auto mine = listMine(Loaded);
		shuffle(Source, "Part");
		Publish();
		Scene fromTheOlderFile;
		fromTheOlderFile.Load(Folder / "scene.json");
		EXPECT_EQ(listMine(fromTheOlderFile), mine);
		EXPECT_EQ(listMine(Loaded), mine);
		const size_t count = Loaded.GetEntityCount();
		Reopen();
		EXPECT_EQ(Loaded.GetEntityCount(), count);
	}
}

TEST_F(Prefabs, AnInstanceKeepsItsRootWhenThePrefabGainsOne)
{
	Tree.GetTransform().Translation.x = 3.0f;
	Publish();
	Plant().GetTransform().Translation.x = 20.0f;
	Find("Tree").GetComponent<Quest>().Time = 1.0f;
	Save();
	Source.CreateEntity("Lamp").GetTransform().Translation.x = 5.0f;
	Publish();
	for (const bool fromTheOlderFile : {false, true})
	{
		if (fromTheOlderFile)
			Loaded.Load(Folder / "scene.json");
		EXPECT_EQ(Outline(Loaded.GetFirstRoot()), "Tree(Trunk Crown(Apple) Lamp)");
		EXPECT_EQ(Find("Tree").GetComponent<Quest>().Time, 1.0f);
		EXPECT_EQ(Find("Lamp").GetWorldPosition().x, 22.0f);
	}
	const Entity newer = Plant();
	Source.DestroyEntity(Source.FindEntityByName("Lamp"));
	Publish();
	EXPECT_EQ(Outline(newer), "tree(Tree(Trunk Crown(Apple)))");
}

TEST_F(Prefabs, AnotherScriptKeepsAFieldThatIsAsThePrefabs)
{
	struct Slow : ScriptableEntity
	{
		void ListFields(Fields& fields) override { fields("Speed", Speed); }
		int Speed = 2;
	};
	struct Quick : Slow
	{
	};
	RegisterScript<Slow>("Slow");
	RegisterScript<Quick>("Quick");
	const auto bind = [](NativeScriptComponent& script, const char* name) {
		script.Bind(name);
		script.Find<Slow>()->Speed = 5;
	};
	bind(Tree.AddComponent<NativeScriptComponent>(), "Slow");
	Publish();
	bind(Plant().GetComponent<NativeScriptComponent>(), "Quick");
	Reopen();
	EXPECT_EQ(Find("Tree").GetComponent<NativeScriptComponent>().Find<Quick>()->Speed, 5);
}

TEST_F(Prefabs, APartThatUndoBringsBackHasCaughtUp)
{
	Plant();
	SceneHistory history(Loaded);
	history.Delete(Find("Crown"));
	Crown.GetComponent<MaterialComponent>().Color.g = 0.0f;
	AddChild(Tree, "Root");
	Publish();
	history.Undo();
	EXPECT_EQ(Find("Crown").GetComponent<MaterialComponent>().Color.g, 0.0f);
	EXPECT_THAT(Save(), testing::Not(HasSubstr("Color")));
}

TEST_F(Prefabs, APartThatIsMovedAwayBecomesAnEntityOfItsOwn)
{
	Plant();
	Find("Crown").SetParent({});
	Reopen();
	EXPECT_EQ(Outline(Find("Tree")) + Outline(Find("Crown")), "Tree(Trunk)Crown(Apple)");
	EXPECT_EQ(Find("Tree").GetComponent<Quest>().Target, Find("Apple"));
}

TEST_F(Prefabs, TheyNestWithOverridesAtEachLevel)
{
	Scene grove;
	for (const int level : {2, 7})
		grove.Instantiate(Folder / "tree.json").GetComponent<Quest>().Level = level;
	grove.Save(Folder / "grove.json");
	const Entity root = Loaded.Instantiate(Folder / "grove.json");
	root.GetFirstChild().GetComponent<Quest>().Time = 1.0f;
	Reopen();

	Tree.GetComponent<Quest>() = {.Level = 3, .Time = 5.0f};
	Source.DestroyEntity(Apple);
	Publish();
	EXPECT_EQ(Outline(Find("grove")), "grove(Tree(Trunk Crown) Tree(Trunk Crown))");
	std::vector<std::pair<int, float>> values;
	Loaded.EachInOrder<Quest>([&](Entity, const Quest& quest) { values.emplace_back(quest.Level, quest.Time); });
	EXPECT_THAT(values, ElementsAre(std::pair(3, 1.0f), std::pair(7, 5.0f)));
}

TEST_F(Prefabs, OneThatContainsItselfIsRefusedByName)
{
	Plant();
	Save("grove.json");
	const std::string before = Read("tree.json");
	Source.Instantiate(Folder / "grove.json");
	EXPECT_ERROR(Publish(), "tree.json: cannot be saved: it would contain itself, through 'Tree', an instance of");
	EXPECT_EQ(Read("tree.json"), before);

	Folder.Write("a.json", Wrap(R"({"id": "1", "prefab": "b.json"})"));
	Folder.Write("b.json", Wrap(R"({"id": "1", "prefab": "a.json"})"));
	Folder.Write("c.json", Wrap(R"({"id": "1", "prefab": "./c.json"})"));
	EXPECT_ERROR(Loaded.Load(Folder / "a.json"), "a.json contains itself");
	EXPECT_ERROR(Loaded.Instantiate(Folder / "b.json"), "b.json contains itself");
	EXPECT_ERROR(Loaded.Instantiate(Folder / "c.json"), "c.json contains itself");
	EXPECT_ERROR(Loaded.Instantiate("absent.json"), "absent.json: no such file");
	EXPECT_EQ(Loaded.GetEntityCount(), 4u);
}

TEST_F(Prefabs, OneMayNameItselfInAField)
{
	Tree.GetComponent<Quest>().Spawn = Prefab::Create(Folder / "tree.json");
	Publish();
	EXPECT_EQ(Outline(Loaded.Instantiate(Plant().GetComponent<Quest>().Spawn)), "Tree(Trunk Crown(Apple))");
}

TEST_F(Prefabs, OverridesWaitForAFileThatIsMissing)
{
	Plant().GetComponent<Quest>().Level = 8;
	Find("Crown").GetComponent<TagComponent>().Tag = "Top";
	AddChild(Find("Apple"), "Worm").AddComponent<Quest>().Target = Find("Top");
	Loaded.DestroyEntity(Find("Trunk"));
	const std::string whole = Save();
	Loaded.Load(Folder.Write("empty.json", Wrap("")));
	std::filesystem::remove(Folder / "tree.json");

	ErrorCapture errors(true);
	Loaded.Load(Folder / "scene.json");
	EXPECT_THAT(errors.Take(), ElementsAre(HasSubstr("tree.json")));
	EXPECT_EQ(Outline(Find("Tree")), "Tree(Worm)");
	Reopen();
	Publish();
	EXPECT_EQ(Outline(Find("Tree")), "Tree(Top(Apple(Worm)))");
	EXPECT_EQ(Save(), whole);
}

TEST_F(Prefabs, AnUpdateDuringPlayReachesBothScenesAndUndoKeepsIt)
{
	SceneHistory history(Loaded);
	history.NoteCreated(Plant());
	history.StartPlaying();
	history.Edit<Quest>(Find("Tree"), [](Quest& quest) { return (quest.Time = 1.0f) > 0.0f; });
	Tree.GetComponent<Quest>().Level = 3;
	Tree.GetComponent<Quest>().Target = AddChild(Tree, "Root");
	Publish();
	const Entity added = Find("Root");
	history.StopPlaying();
	history.Undo();
	EXPECT_EQ(Find("Tree").GetComponent<Quest>().Target, added);
	EXPECT_THAT(Save(), testing::Not(HasSubstr("Quest")));

	history.Undo();
	Source.DestroyEntity(Trunk);
	Publish();
	history.Redo();
	EXPECT_EQ(Outline(Find("Tree")), "Tree(Crown(Apple) Root)");
}

TEST_F(Prefabs, TheVersion2SampleOpensWholeAndSavesUnchanged)
{
	for (const std::string name : {"version2.json", "version2-part.json"})
		Folder.Write(name, Files::Read(ENGINE_SOURCE_DIR "/tests/samples/" + name, 1 << 20));
	Loaded.Load(Folder / "version2.json");
	EXPECT_EQ(Outline(Find("Street lamp")), "Street lamp(Post(Sign Red bulb))");
	EXPECT_EQ(Find("Sign").GetComponent<Quest>().Target, Find("Red bulb"));
	EXPECT_EQ(Find("Red bulb").GetComponent<PointLight>().Intensity, 5.0f);
	EXPECT_EQ(Save(), Read("version2.json"));
}
