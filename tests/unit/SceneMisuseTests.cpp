#include "support/Support.h"

namespace {

struct Thrower : ScriptableEntity
{
	void OnCreate() override
	{
		if (std::exchange(FailToStart, false))
			throw Error("from OnCreate");
		m_Started = true;
	}
	void OnUpdate(Timestep) override { Updates += m_Started ? 1 : 100; }
	void OnDestroy() override { throw Error("from OnDestroy"); }

	static inline bool FailToStart = false;
	static inline int Updates = 0;

private:
	bool m_Started = false;
};

/// Takes another entity with it.
struct Tether
{
	explicit Tether(Entity other)
	    : Guard(nullptr, [other](void*) {
		      if (other)
			      other.GetScene().DestroyEntity(other);
	      })
	{
	}

	Ref<void> Guard;
};

}

TEST(SceneMisuse, AScriptThatThrowsLeavesTheSceneWhole)
{
	ErrorCapture errors(true);
	const TempFolder folder;
	auto scene = CreateScope<Scene>();
	scene->CreateEntity("Saved");
	scene->Save(folder / "a.json");
	const auto addThrower = [&] {
		const Entity entity = scene->CreateEntity();
		entity.AddComponent<NativeScriptComponent>().Bind<Thrower>();
		scene->OnUpdate(0.0f);
		return entity;
	};

	Thrower::FailToStart = true;
	Thrower::Updates = 0;
	EXPECT_ERROR(addThrower(), "from OnCreate");
	scene->OnUpdate(0.0f);
	EXPECT_EQ(Thrower::Updates, 1) << "it starts afresh";

	scene->DestroyEntity(addThrower());
	addThrower().RemoveComponent<NativeScriptComponent>();
	scene->Load(folder / "a.json");
	EXPECT_EQ(scene->GetEntityCount(), 1u);
	addThrower();
	scene.reset();
	EXPECT_THAT(errors.Take(), AllOf(testing::SizeIs(4), testing::Each(HasSubstr("OnDestroy threw: from OnDestroy"))));
}

TEST(SceneMisuse, AComponentsDestructorMayDestroyEntities)
{
	Random random(3);
	for (int round = 0; round < 50; round++)
	{
		Scene scene;
		std::vector<Entity> entities(12);
		for (size_t i = 0; i < entities.size(); i++)
			scene.Place(entities[i] = scene.CreateEntity(), i % 3 == 0 ? Entity() : entities[random.Below(i)], {});
		for (const Entity entity : entities)
			entity.AddComponent<Tether>(random.Pick(entities));
		if (round % 2 == 0)
			random.Pick(entities).RemoveComponent<Tether>();
		else
			scene.DestroyEntity(random.Pick(entities));

		const auto alive = size_t(std::ranges::count_if(entities, [](Entity entity) { return bool(entity); }));
		ASSERT_LT(alive, entities.size());
		scene.Each<Tether>(
		    [&](Entity entity, const Tether& tether) { EXPECT_EQ(&tether, entity.FindComponent<Tether>()); });
		std::set<uint32_t> slots;
		for (size_t i = 0; i < entities.size(); i++)
			slots.insert(scene.CreateEntity().GetSlot());
		ASSERT_EQ(slots.size(), entities.size()) << "no slot was freed twice";
		ASSERT_EQ(scene.ListTree().size(), alive + entities.size());
	}
}

TEST(SceneMisuse, WrongEditsAreNamedAndLeaveNoStep)
{
	Scene scene, other;
	SceneHistory history(scene);
	const Entity entity = scene.CreateEntity(), stranger = other.CreateEntity(), gone = scene.CreateEntity();
	scene.DestroyEntity(gone);
	EXPECT_ERROR(scene.DestroyEntity(stranger), "belongs to another Scene");
	EXPECT_ERROR(entity.SetParent(stranger), "belongs to another Scene");
	EXPECT_ERROR(scene.DuplicateEntity(gone), "was destroyed");
	EXPECT_ERROR(scene.CreateEntityWithUUID(entity.GetUUID()), "used twice");
	EXPECT_ERROR(history.Delete(stranger), "belongs to another Scene");
	EXPECT_ERROR(history.Reparent(stranger, {}), "belongs to another Scene");
	EXPECT_ERROR(history.NoteCreated(gone), "was destroyed");
	EXPECT_ERROR(history.NoteChanged(entity, GetComponentType<Transform>(), nullptr), "keeps its transform");
	EXPECT_ERROR(history.SetComponent(entity, 60000, nullptr), "no component type 60000");
	EXPECT_FALSE(history.CanUndo());
}
