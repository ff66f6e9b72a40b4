#include "support/SceneFileTest.h"

namespace {

struct Bag
{
	int Size = 0;
	std::vector<Scope<int>> Items;
};

struct Chest
{
	std::string Name;
	std::map<int, Bag> Bags;
};

struct Twig
{
	std::string Name;
	std::vector<Twig> Twigs;
	std::array<std::string, 2> Leaves;
};

struct Body
{
	int Mass = 0;

	static inline std::string Calls;
};

struct Walker : ScriptableEntity
{
	void ListFields(Fields& fields) override
	{
		fields("Speed", Speed);
		fields("Goal", Goal);
	}
	void OnCreate() override { Calls += fmt::format("c{} ", Speed); }
	void OnFixedUpdate(Timestep) override { Calls += "f "; }
	void OnUpdate(Timestep) override { Calls += "u "; }

	float Speed = 1.0f;
	Entity Goal;
	static inline std::string Calls;
};

}

using World = SceneFileTest;

TEST_F(World, AReferenceLastsUntilThatComponentIsRemoved)
{
	Random random(5);
	std::vector<std::pair<Entity, Transform*>> kept;
	for (int i = 0; i < 5000; i++)
	{
		if (kept.empty() || random.Below(5) < 3)
		{
			const Entity entity = Loaded.CreateEntity();
			kept.emplace_back(entity, &entity.GetTransform());
			continue;
		}
		std::swap(random.Pick(kept), kept.back());
		Loaded.DestroyEntity(kept.back().first);
		kept.pop_back();
	}
	for (const auto& [entity, transform] : kept)
		ASSERT_EQ(&entity.GetTransform(), transform);
}

TEST_F(World, EachSkipsWhatFillsAHoleAheadOfItAndReusesTheRoom)
{
	std::vector<Entity> entities;
	for (int i = 0; i < 4; i++)
		entities.emplace_back(Loaded.CreateEntity()).AddComponent<int>(i);
	const int* const hole = &entities[2].GetComponent<int>();
	Loaded.DestroyEntity(entities[2]);
	std::string seen;
	Loaded.Each<int>([&](Entity, int value) {
		seen += std::to_string(value);
		if (value != 0)
			return;
		EXPECT_EQ(&Loaded.CreateEntity().AddComponent<int>(9), hole);
		Loaded.Each<int>([&](Entity, int inner) { seen += char('a' + inner); });
	});
	EXPECT_EQ(seen, "0abjd13");
}

TEST_F(World, AComponentMayHoldWhatCannotBeCopied)
{
	const Entity entity = Loaded.CreateEntity();
	entity.AddComponent<Bag>().Items.push_back(CreateScope<int>(4));
	entity.AddComponent<Chest>();
	entity.AddComponent<std::vector<Scope<int>>>();
	entity.AddComponent<Twig>("Oak").Twigs.resize(2);
	const Entity copy = Loaded.DuplicateEntity(entity);
	EXPECT_FALSE(copy.HasComponent<Bag>() || copy.HasComponent<Chest>());
	EXPECT_EQ(copy.GetComponent<Twig>().Twigs.size(), 2u);
}

TEST_F(World, HooksRunOnceHoweverAComponentComesAndGoes)
{
	RegisterComponent<Body>(
	    "Body", [](Body& body, Fields& fields) { fields("Mass", body.Mass); },
	    {.OnAdded = [](Entity entity, Body& body) { Body::Calls += fmt::format("+{}{} ", Outline(entity), body.Mass); },
	     .OnRemoved =
	         [](Entity entity, Body&) {
		         Body::Calls += fmt::format("-{} ", Outline(entity));
		         if (entity.GetName() == "Bomb")
			         entity.GetScene().DestroyEntity(entity);
	         }});
	const auto take = [] { return std::exchange(Body::Calls, ""); };
	take();
	const Entity a = Loaded.CreateEntity("A");
	AddChild(a, "B");
	a.AddComponent<Body>(3);
	EXPECT_EQ(take(), "+A(B)3 ");
	Loaded.DestroyEntity(Loaded.DuplicateEntity(a));
	EXPECT_EQ(take(), "+A(B)3 -A(B) ");
	Reopen();
	EXPECT_EQ(take(), "-A(B) +A(B)3 ");
	Loaded.Instantiate(Folder / "scene.json").RemoveComponent<Body>();
	EXPECT_EQ(take(), "+A(B)3 -A(B) ") << "the prefab's own copy is not told";

	SceneHistory history(Loaded);
	history.StartPlaying();
	history.Delete(Find("A"));
	history.Undo();
	EXPECT_EQ(take(), "-A(B) +A(B)3 ");
	history.StopPlaying();
	EXPECT_EQ(take(), "-A(B) +A(B)3 ");
	{
		Scene brief;
		brief.CreateEntity("Bomb").AddComponent<Body>();
		brief.Clear();
		brief.CreateEntity("C").AddComponent<Body>();
	}
	EXPECT_EQ(take(), "+Bomb0 -Bomb +C0 -C ");
}

TEST_F(World, SystemsRunInOrderAndTheFixedStepKeepsItsRate)
{
	std::string calls;
	const auto add = [&](const char* name, int order) {
		Loaded.AddSystem({name, order, [&calls, name](Scene&, Timestep) { calls += std::string("f") + name; },
		                  [&calls, name](Scene&, Timestep) { calls += name; }});
	};
	add("B", SystemOrder::Late);
	add("A", SystemOrder::Physics);
	add("B", SystemOrder::Late);
	Loaded.AddSystem({.OnUpdate = [&](Scene&, Timestep) { calls += "?"; }, .Needs = GetComponentType<Bag>()});
	Loaded.OnUpdate(2.5f / 60.0f);
	EXPECT_EQ(calls, "fAfBfAfBAB");
	EXPECT_NEAR(Loaded.GetFixedStepFraction(), 0.5f, 1e-4f);

	for (const int rate : {24, 60, 144, 1000})
	{
		Scene scene;
		scene.AddSystem({.OnFixedUpdate = [](Scene& own, Timestep step) { own.GetState<double>() += step; }});
		for (int frame = 0; frame < 10 * rate; frame++)
			scene.OnUpdate(1.0f / float(rate));
		EXPECT_NEAR(scene.GetState<double>(), 10.0, 1e-4) << rate;
	}
	EXPECT_ERROR(Loaded.SetFixedStep(0.0), "must be 0.0001 to");
	Loaded.AddSystem({.OnUpdate = [](Scene& scene, Timestep step) { scene.OnUpdate(step); }});
	EXPECT_ERROR(Loaded.OnUpdate(0.0f), "cannot be called from");
}

TEST_F(World, WorldTransformsAreReadAndSetUnderAParent)
{
	const Entity parent = Loaded.CreateEntity(), child = AddChild(parent, "Child");
	parent.GetTransform() = {{1, 2, 3}, {0.0f, glm::half_pi<float>(), 0.0f}, glm::vec3(2.0f)};
	child.SetWorldPosition({1, 2, 1});
	EXPECT_THAT(child.GetTransform().Translation, IsNear(glm::vec3(1, 0, 0), 1e-5));
	const Transform pose{{5, 0, 0}, {0.1f, 0.2f, 0.3f}, {1, 2, 3}};
	child.SetWorldTransform(pose);
	for (int column = 0; column < 4; column++)
		EXPECT_THAT(Loaded.UpdateWorldMatrices().Get(child.GetSlot())[column],
		            IsNear(pose.GetTransform()[column], 1e-5));

	child.SetWorldTransform({{5, 0, 0}});
	child.AddComponent<MeshComponent>();
	EXPECT_THAT(parent.GetWorldBounds().Min, IsNear(glm::vec3(4.5f, -0.5f, -0.5f), 1e-5));
	EXPECT_TRUE(parent.GetWorldBounds().Overlaps({{5.4f, 0, 0}, {9, 9, 9}}));
	EXPECT_FALSE(parent.GetWorldBounds().Overlaps({{5.6f, 0, 0}, {9, 9, 9}}));
	EXPECT_FALSE(parent.GetWorldBounds().Overlaps({}));
	parent.GetTransform().Scale = {};
	EXPECT_ERROR(child.SetWorldPosition({}), "scale is 0");
}

TEST_F(World, CopiesLeadToTheirOwnEntities)
{
	const auto scene = CreateRef<Scene>();
	const Entity outside = scene->CreateEntity("Outside"), root = scene->CreateEntity("Root"),
	             child = AddChild(root, "Child");
	root.AddComponent<Quest>(Quest{.Target = child, .Extras = {{2, outside}}});
	root.AddComponent<NativeScriptComponent>().Bind<Walker>();
	root.GetComponent<NativeScriptComponent>().Find<Walker>()->Goal = child;

	const Entity twin = scene->DuplicateEntity(root);
	EXPECT_EQ(twin.GetComponent<Quest>().Target, twin.GetFirstChild());
	EXPECT_EQ(twin.GetComponent<Quest>().Extras[0].Giver, outside);

	const Ref<Scene> copy = Scene::Copy(scene);
	const Entity copied = copy->GetEntityByUUID(root.GetUUID());
	EXPECT_EQ(Outline(copied), "Root(Child)");
	EXPECT_EQ(copied.GetComponent<Quest>().Extras[0].Giver, copy->GetFirstRoot());
	EXPECT_EQ(copied.GetComponent<NativeScriptComponent>().Find<Walker>()->Goal, copied.GetFirstChild());
	copy->Clear();
	EXPECT_EQ(scene->GetEntityCount(), 5u);
	EXPECT_ERROR(Scene::Copy(nullptr), "is null");
}

TEST_F(World, EveryKindOfFieldIsSavedByItsKey)
{
	const Entity hero = Loaded.CreateEntity("Hero"), later = Loaded.CreateEntity("Later"), gone = Loaded.CreateEntity();
	hero.AddComponent<Quest>(
	    Quest{4, 2.5f, later, {7, hero}, {{1, 2, 3}, {4, 5, 6}}, {{1, gone}, {2, later}}, {true, false}});
	hero.GetComponent<Quest>().Extras.resize(3000);
	Loaded.DestroyEntity(gone);
	EXPECT_THAT(Save(), AllOf(HasSubstr(R"("Level": 4)"), testing::Not(HasSubstr("Difficulty"))));
	Reopen();
	const Quest& quest = Find("Hero").GetComponent<Quest>();
	EXPECT_EQ(quest.Target, Find("Later"));
	EXPECT_EQ(quest.Prize.Giver, Find("Hero"));
	EXPECT_THAT(quest.Route, ElementsAre(glm::vec3(1, 2, 3), glm::vec3(4, 5, 6)));
	ASSERT_EQ(quest.Extras.size(), 3000u);
	EXPECT_FALSE(quest.Extras[0].Giver);
	EXPECT_EQ(quest.Extras[1].Giver, Find("Later"));
	EXPECT_THAT(quest.Flags, ElementsAre(true, false));
}

TEST_F(World, AScriptsFieldsAreSavedAndSetBeforeItStarts)
{
	RegisterScript<Walker>("Walker");
	auto& script = Loaded.CreateEntity("Hero").AddComponent<NativeScriptComponent>();
	script.Bind("Walker");
	script.Find<Walker>()->Speed = 7.0f;
	script.Find<Walker>()->Goal = Loaded.CreateEntity("Flag");
	Reopen();
	Walker::Calls.clear();
	Loaded.OnUpdate(1.0f / 30.0f);
	EXPECT_EQ(Walker::Calls, "c7 f f u ");
	EXPECT_EQ(Find("Hero").GetComponent<NativeScriptComponent>().Find<Walker>()->Goal, Find("Flag"));
}

TEST_F(World, WhatIsUnknownIsKeptWithOneWarningThatGivesTheNearestName)
{
	RegisterScript<Walker>("Walker");
	WarningCapture warnings;
	const std::string components = R"("components": {"mesh": {"Mesh": "cube"}, "Sprite": {"Colour": [1, 0, 0, 1]},
		"Script": {"Script": "Waker", "Fields": {"Speed": 3}}, "Quest": {"Extras": [{}, {"Coin": 9}]}})";
	Loaded.Load(Folder.Write("typed.json", Wrap(fmt::format(R"({{"id": "1", {0}}}, {{"id": "2", {0}}})", components))));
	EXPECT_THAT(warnings.Take(), testing::UnorderedElementsAre(
	                                 HasSubstr(R"(Did you mean "Mesh"?)"), HasSubstr(R"(Did you mean "Color"?)"),
	                                 HasSubstr(R"(Did you mean "Walker"?)"), HasSubstr(R"(Did you mean "Coins"?)")));
	EXPECT_THAT(Save(),
	            AllOf(HasSubstr("Colour"), HasSubstr("\"mesh\""), HasSubstr("\"Speed\":3"), HasSubstr("\"Coin\": 9")));

	auto& corrected = Loaded.GetFirstRoot().GetComponent<NativeScriptComponent>();
	corrected.Bind("Walker");
	corrected.Find<Walker>()->Speed = 9.0f;
	Reopen();
	EXPECT_EQ(Loaded.GetFirstRoot().GetComponent<NativeScriptComponent>().Find<Walker>()->Speed, 9.0f);
	warnings.Take();

	for (const Entity entity : Loaded.ListTree())
		entity.AddComponent<Bag>();
	Save();
	Save();
	EXPECT_THAT(warnings.Take(), ElementsAre(HasSubstr("Bag are not saved")));
}

TEST_F(World, TheFirstOfANameIsTheFirstInTheHierarchy)
{
	const Entity later = Loaded.CreateEntity("Twin"), first = Loaded.CreateEntity("Twin");
	Loaded.Place(first, {}, later);
	EXPECT_EQ(Find("Twin"), first);
}
