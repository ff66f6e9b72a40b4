#pragma once

#include "support/Support.h"

/// A component with each kind of field.
struct Quest
{
	struct Reward
	{
		void ListFields(Fields& fields)
		{
			fields("Coins", Coins);
			fields("Giver", Giver);
		}

		int Coins = 1;
		Entity Giver;
	};

	static void Register()
	{
		RegisterComponent<Quest>("Quest", [](Quest& quest, Fields& fields) {
			fields({"Level", "Difficulty"}, quest.Level);
			fields("Time", quest.Time);
			fields("Target", quest.Target);
			fields("Prize", quest.Prize);
			fields("Route", quest.Route);
			fields("Extras", quest.Extras);
			fields("Flags", quest.Flags);
			fields("Spawn", quest.Spawn);
		});
	}

	int Level = 1;
	float Time = 10.0f;
	Entity Target;
	Reward Prize;
	std::vector<glm::vec3> Route;
	std::vector<Reward> Extras;
	std::vector<bool> Flags;
	Ref<Prefab> Spawn;
};

/// A scene, and a folder to save it in.
class SceneFileTest : public testing::Test
{
public:
	SceneFileTest() { Quest::Register(); }

	std::string Read(const std::filesystem::path& name) const { return Files::Read(Folder / name, size_t(1) << 28); }

	std::string Save(const char* name = "scene.json")
	{
		Loaded.Save(Folder / name);
		return Read(name);
	}

	/// Saves and loads, and checks that a second save is the same.
	void Reopen()
	{
		const std::string saved = Save();
		Loaded.Load(Folder / "scene.json");
		EXPECT_EQ(Save(), saved);
	}

	static std::string Wrap(const std::string& entities, int version = 2)
	{
		return fmt::format(R"({{"format": "engine-scene", "version": {}, "entities": [{}]}})", version, entities);
	}

	static Entity AddChild(Entity parent, std::string name)
	{
		const Entity child = parent.GetScene().CreateEntity(std::move(name));
		child.SetParent(parent, false);
		return child;
	}

	/// The names in a tree, with each entity's children in brackets.
	static std::string Outline(Entity entity)
	{
		std::string children;
		for (Entity child = entity.GetFirstChild(); child; child = child.GetNextSibling())
			children += (children.empty() ? "" : " ") + Outline(child);
		return children.empty() ? entity.GetName() : fmt::format("{}({})", entity.GetName(), children);
	}

	Entity Find(const char* name) { return Loaded.FindEntityByName(name); }

	TempFolder Folder;
	Scene Loaded;
};
