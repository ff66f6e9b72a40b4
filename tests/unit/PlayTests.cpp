#include "support/SceneFileTest.h"

#include <regex>

namespace {

/// Does anything that a script can do to a scene.
struct Vandal : ScriptableEntity
{
	void ListFields(Fields& fields) override { fields("Zeal", Zeal); }

	void OnUpdate(Timestep) override
	{
		Zeal++;
		Scene& scene = GetEntity().GetScene();
		std::vector<Entity> all = scene.ListTree();
		const Entity a = Dice.Pick(all), b = Dice.Pick(all);
		a.GetTransform() = {Dice.Vector(-9, 9), Dice.Vector(-3, 3), Dice.Vector(0.5f, 2)};
		switch (Dice.Below(12))
		{
		case 0: scene.DestroyEntity(a); break;
		case 1: SceneFileTest::AddChild(a, "Spawned").AddComponent<Quest>(); break;
		case 2: a.RemoveComponent<Quest>(); break;
		case 3: a.GetComponent<TagComponent>().Tag = "Defaced"; break;
		case 4:
			if (!a.Contains(b))
				a.SetParent(b, false);
			break;
		default:
			(a.HasComponent<Quest>() ? a.GetComponent<Quest>()
			                         : a.AddComponent<Quest>()) = {-1, -1.0f, b, {-1, b}, {{}, {}}};
		}
	}

	int Zeal = 0;
	static inline Random Dice{0};
};

/// A scene that is edited, and its file.
struct Desk
{
	explicit Desk(const std::filesystem::path& path) { Stage.Load(path); }

	/// The running entity that is at this row of the authored hierarchy. False if a script has destroyed it.
	Entity At(size_t row) { return Stage.GetEntityByUUID(History.GetAuthored().ListTree().at(row).GetUUID()); }

	/// With its IDs numbered in order of appearance, since new ones are random.
	std::string Save()
	{
		Document.Save();
		std::string text = Files::Read(Document.GetPath(), 1 << 24);
		static const std::regex pattern("\"[0-9a-f]{16}\"");
		std::map<std::string, size_t> numbers;
		for (std::sregex_iterator id(text.begin(), text.end(), pattern), end; id != end; ++id)
			fmt::format_to(&text[size_t(id->position()) + 1], "{:016x}",
			               numbers.try_emplace(id->str(), numbers.size()).first->second);
		return text;
	}

	Scene Stage;
	SceneHistory History{Stage};
	UI::SceneDocument Document{Stage, History};
};

}

class Playing : public SceneFileTest
{
public:
	Playing()
	{
		RegisterScript<Vandal>("Vandal");
		const Entity part = Loaded.CreateEntity("Part");
		AddChild(AddChild(part, "Arm"), "Hand").AddComponent<Quest>().Target = part;
		Save("part.json");
		Loaded.Clear();
		for (int i = 0; i < 8; i++)
		{
			const Entity entity =
			    i < 2 ? Loaded.Instantiate(Folder / "part.json") : Loaded.CreateEntity(std::to_string(i));
			entity.AddComponent<Quest>();
			entity.AddComponent<NativeScriptComponent>().Bind("Vandal");
		}
	}

	/// Makes the same edit at both desks, unless scripts have taken away what it is about.
	void EditBoth(Random& random, Desk& played, Desk& plain, int number)
	{
		const size_t count = plain.Stage.GetEntityCount(), a = random.Below(count), b = random.Below(count),
		             kind = random.Below(11);
		const auto axis = int(random.Below(3));
		const Entity first = played.At(a), second = played.At(b);
		const bool hasQuest = first && first.HasComponent<Quest>() && plain.At(a).HasComponent<Quest>();
		if (!first || !second)
			return;
		const bool canMove = !first.Contains(second) && !plain.At(a).Contains(plain.At(b));
		const bool canAim = hasQuest && first.GetComponent<Quest>().Target != second &&
		                    plain.At(a).GetComponent<Quest>().Target != plain.At(b);
		const bool hasScript = first.HasComponent<NativeScriptComponent>();
		for (Desk* desk : {&played, &plain})
		{
			SceneHistory& history = desk->History;
			const Entity entity = desk->At(a), other = desk->At(b);
			const auto edit = [&]<typename T>(std::type_identity<T>, const auto& change) {
				history.Edit<T>(entity, [&](T& component) {
					change(component);
					return true;
				});
			};
			const std::type_identity<Quest> quest;
			if (kind == 0)
				history.NoteCreated(AddChild(other, "Added"));
			else if (kind == 1)
				history.NoteCreated(desk->Stage.Instantiate(Folder / "part.json"));
			else if (kind == 2 && count < 60)
				history.Duplicate(entity);
			else if (kind == 3 && plain.Stage.ListTree(plain.At(a)).size() + 10 < count)
				history.Delete(entity);
			else if (kind == 4 && canMove)
				history.Reparent(entity, other);
			else if (kind == 5)
				history.SetComponent(entity, GetComponentType<Quest>(),
				                     hasQuest ? nullptr : CreateRef<Quest>(Quest{number}));
			else if (kind == 6 && hasQuest)
				edit(quest, [&](Quest& changed) { changed.Prize.Coins = number; });
			else if (kind == 7 && canAim)
				edit(quest, [&](Quest& changed) { changed.Target = other; });
			else if (kind == 8 && hasScript)
				edit(std::type_identity<NativeScriptComponent>(),
				     [&](auto& script) { script.template Find<Vandal>()->Zeal = -number; });
			else if (kind == 9)
				edit(std::type_identity<TagComponent>(), [&](TagComponent& tag) { tag.Tag = std::to_string(number); });
			else if (kind == 10)
				edit(std::type_identity<Transform>(),
				     [&](Transform& transform) { transform.Translation[axis] = float(number); });
			history.EndGesture();
		}
	}
};

TEST_F(Playing, TheFileIsTheEditsAloneInAnyMixOfPlayStopUndoSavesAndLoads)
{
	Save("start.json");
	for (uint32_t round = 0; round < 12; round++)
	{
		const uint32_t seed = uint32_t(GTEST_FLAG_GET(random_seed)) * 100 + round;
		SCOPED_TRACE(seed);
		Random random(seed);
		Vandal::Dice = Random(seed);
		// Nothing ever runs at the second desk.
		Desk played(Folder.Write("played.json", Read("start.json"))),
		    plain(Folder.Write("plain.json", Read("start.json")));
		for (int step = 100; step < 250; step++)
		{
			const uint32_t action = random.Below(40);
			if (action < 10)
				played.Stage.OnUpdate(0.01f);
			else if (action < 26)
				EditBoth(random, played, plain, step);
			else if (action < 34)
				for (Desk* desk : {&played, &plain})
					action < 31 ? desk->History.Undo() : desk->History.Redo();
			else if (action < 37)
			{
				played.History.StopPlaying();
				played.Stage.Save(Folder / "stopped.json");
				played.Save();
				ASSERT_EQ(Read("stopped.json"), Read("played.json")) << step;
			}
			else
				ASSERT_EQ(played.Save(), plain.Save()) << step;
			if (action == 39)
				for (Desk* desk : {&played, &plain})
					desk->Stage.Load(desk->Document.GetPath());
		}
		ASSERT_EQ(played.Save(), plain.Save());
	}
}

TEST_F(Playing, StopBringsBackHandlesAndKeepsReferences)
{
	const std::string before = Save();
	const std::vector<Entity> entities = Loaded.ListTree();
	const Entity kept = entities.back();
	const Transform* const transform = &kept.GetTransform();
	kept.AddComponent<Scope<int>>(CreateScope<int>(4));
	SceneHistory history(Loaded);
	history.StartPlaying();
	kept.GetTransform().Scale.x = 5.0f;
	kept.AddComponent<Scope<float>>();
	Loaded.DestroyEntity(entities.front());
	const Entity spawned = Loaded.CreateEntity();
	history.StopPlaying();

	EXPECT_EQ(Loaded.ListTree(), entities);
	EXPECT_FALSE(spawned);
	EXPECT_EQ(&kept.GetTransform(), transform);
	EXPECT_EQ(*kept.GetComponent<Scope<int>>(), 4);
	EXPECT_FALSE(kept.HasComponent<Scope<float>>());
	EXPECT_EQ(Save(), before);
}

TEST_F(Playing, WhatAScriptMadeIsNeverSavedAndWhatTheAppMadeIsOnceItIsEdited)
{
	Loaded.Clear();
	Loaded.AddSystem({.OnUpdate = [](Scene& scene, Timestep) { scene.CreateEntity("Bullet"); }});
	SceneHistory history(Loaded);
	Loaded.OnUpdate(0.0f);
	Loaded.CreateEntity("Untouched");
	AddChild(Loaded.CreateEntity("Shelf"), "Book");
	for (const char* name : {"Bullet", "Book"})
		history.Edit<Transform>(Find(name), [](Transform& transform) { return (transform.Scale.x = 2.0f) > 0.0f; });
	EXPECT_ERROR(history.Reparent(Find("Book"), Find("Bullet")), "a script made that");
	history.StopPlaying();
	EXPECT_EQ(Outline(Loaded.GetFirstRoot()), "Shelf(Book)");
	EXPECT_EQ(Loaded.GetEntityCount(), 2u);
	EXPECT_EQ(Find("Book").GetTransform().Scale.x, 2.0f);
	EXPECT_EQ(history.Undo().GetTransform().Scale.x, 1.0f);
	EXPECT_FALSE(history.CanUndo());
}

TEST_F(Playing, AnEditTakesNothingWithItThatAScriptChangedBesideIt)
{
	Loaded.Clear();
	const Entity entity = Loaded.CreateEntity();
	auto& quest = entity.AddComponent<Quest>(Quest{.Route = {{1, 1, 1}, {2, 2, 2}}});
	SceneHistory history(Loaded);
	history.StartPlaying();
	quest.Level = -1;
	quest.Route = {{1, 1, -1}, {2, 2, 2}, {-1, -1, -1}};
	const Entity madeByTheApp = Loaded.CreateEntity();
	const std::vector<std::function<void()>> edits = {
	    [] {}, [&] { quest.Route[0].x = 7.0f; }, [&] { quest.Route.emplace_back(8.0f); },
	    [&] { quest.Route.erase(quest.Route.begin() + 1); }, [&] { quest.Target = madeByTheApp; }};
	for (const auto& edit : edits)
		history.Edit<Quest>(entity, [&](Quest&) {
			edit();
			return true;
		});
	history.StopPlaying();
	EXPECT_EQ(quest.Level, 1);
	EXPECT_THAT(quest.Route, ElementsAre(glm::vec3(7, 1, 1), glm::vec3(8)));
	EXPECT_TRUE(quest.Target);
}
