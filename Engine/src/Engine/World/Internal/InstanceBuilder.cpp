#include "Engine/World/Internal/InstanceBuilder.h"

#include "Engine/World/Internal/SceneFormat.h"
#include "Engine/World/Internal/SceneWriter.h"

namespace Engine {

namespace {

using Json = nlohmann::json;

/// Takes an instance from the content that it was built from, if any, to its prefab's present one.
class InstanceBuilder
{
public:
	explicit InstanceBuilder(Entity root)
	    : m_Scene(root.GetScene()), m_Root(root), m_Instance(root.GetComponent<PrefabInstance>()),
	      m_New(m_Instance.Source->GetContent(m_Instance.RootID)), m_Old(std::exchange(m_Instance.Built, m_New)),
	      m_Members(*m_New, {})
	{
	}

	void Build()
	{
		m_Instance.RootID = m_New->RootID;
		if (m_Old)
			NoteOverrides();
		m_Members.Entities.reserve(m_New->Parts.size());
		for (const PrefabPart& part : m_New->Parts)
			m_Members.Entities.push_back(FindOrMake(part));
		if (m_Old)
		{
			PutChildrenInOrder();
			DestroyLostParts();
		}
		// Only now do all the entities exist that fields may lead to.
		for (size_t i = 0; i < m_New->Parts.size(); i++)
			if (const Entity entity = m_Members.Entities[i])
				Fill(entity, m_New->Parts[i]);
	}

	/// Applies what a file said about the parts that now exist, apart from the order of their children.
	void ReadKept(FieldReader& reader)
	{
		const auto kept = CreateRef<KeptOverrides>(KeptOverrides{m_Instance.Kept->File});
		for (const auto& [id, given] : m_Instance.Kept->Parts)
		{
			const auto index = m_New->IndexOfID.find(id);
			if (index == m_New->IndexOfID.end() || !m_Members.Entities[m_New->Parts[index->second].Parent])
				kept->Parts[id] = given;
			else if (const Entity entity = m_Members.Entities[index->second]; entity && !given.is_null())
			{
				Json changes = given;
				reader.Start("overrides", changes);
				reader("name", entity.GetComponent<TagComponent>().Tag);
				for (const auto& [key, member] : TransformKeys)
					reader(key, entity.GetTransform().*member);
				std::optional<Json> components = reader.Take("components"), order = reader.Take("order");
				reader.RefuseLeftovers({"name", "translation", "rotation", "scale", "components", "order"});
				if (components)
					reader.ReadComponents(entity, *components);
				if (order)
					kept->Parts[id]["order"] = std::move(*order);
			}
		}
		m_Instance.Kept = kept->Parts.empty() ? nullptr : kept;
	}

	const std::vector<Entity>& GetEntities() const { return m_Members.Entities; }

private:
	/// What one member had changed.
	struct Before
	{
		Entity Member;
		bool HadUsualChildren = true;
		/// As a file would have them, for a part that may be about to go.
		std::string Overrides;
		/// For each component that both it and its part had: the part's values, and the member's overrides.
		std::map<ComponentType, std::pair<FieldValues, FieldValues>> Components;
	};

	std::filesystem::path GetKeptFile() const
	{
		return m_Instance.Kept ? m_Instance.Kept->File : m_Instance.Source->GetFullPath();
	}

	/// Whether the prefab has lost or moved this old part, or one above it. Call it for each in turn.
	bool MayBeLost(const InstanceMembers& members, size_t index) const
	{
		const PrefabPart& part = m_Old->Parts[index];
		const auto found = m_New->IndexOfID.find(part.ID);
		return index > 0 && members.Entities[part.Parent] &&
		       (found == m_New->IndexOfID.end() || !m_Before[part.Parent].Overrides.empty() ||
		        m_New->Parts[m_New->Parts[found->second].Parent].ID != m_Old->Parts[part.Parent].ID);
	}

	void NoteOverrides()
	{
		const InstanceMembers members(m_Root, *m_Old);
		for (size_t i = 0; i < m_Old->Parts.size(); i++)
		{
			Before& before = m_Before.emplace_back(Before{members.Entities[i]});
			if (MayBeLost(members, i))
				before.Overrides = WritePartOverrides(*m_Old, members, i, GetKeptFile());
			if (!before.Member)
				continue;
			before.HadUsualChildren = members.HasUsualChildren(i);
			for (const PrefabPart::Component& component : m_Old->Parts[i].Components)
				if (void* own = m_Scene.GetPool(component.Info->Type).FindUntyped(before.Member.GetSlot()))
					before.Components[component.Info->Type] = {members.Capture(component),
					                                           members.FindOverrides(component, own)};
		}
	}

	/// Nothing for a part that is new, or that was only missing because a part above it was.
	std::optional<size_t> FindOld(const PrefabPart& part) const
	{
		if (!m_Old || !m_Old->IndexOfID.contains(part.ID))
			return std::nullopt;
		const size_t index = m_Old->IndexOfID.at(part.ID);
		return m_Before[m_Old->Parts[index].Parent].Member ? std::optional(index) : std::nullopt;
	}

	Entity FindOrMake(const PrefabPart& part)
	{
		if (part.ID == RootPartID)
			return m_Root;
		const Entity parent = m_Members.Entities[part.Parent];
		if (!parent)
			return {};
		if (const auto old = FindOld(part))
		{
			const Entity member = m_Before[*old].Member;
			if (member && member.GetParent() != parent)
				m_Scene.Place(member, parent, {});
			return member;
		}
		const uint64_t id = GetMemberID(m_Root.GetUUID(), part.ID);
		const KeptOverrides* kept = m_Instance.Kept.get();
		if (kept && kept->Parts.contains(part.ID) && kept->Parts.at(part.ID).is_null())
			return {};
		if (const Entity present = m_Scene.GetEntityByUUID(id))
			return present.GetParent() == parent ? present : Entity();
		const Entity made = m_Scene.CreateEntityWithUUID(id, part.Name);
		m_Scene.Place(made, parent, {});
		return made;
	}

	void PutChildrenInOrder()
	{
		for (size_t i = 0; i < m_New->Parts.size(); i++)
		{
			const Entity parent = m_Members.Entities[i];
			if (const auto old = FindOld(m_New->Parts[i]); !parent || (old && !m_Before[*old].HadUsualChildren))
				continue;
			for (const size_t child : m_New->Parts[i].Children)
				if (m_Members.Entities[child])
					m_Scene.Place(m_Members.Entities[child], parent, {});
		}
	}

	void DestroyLostParts()
	{
		// All that the user did to them is kept, in case they come back.
		auto kept = m_Instance.Kept ? *m_Instance.Kept : KeptOverrides{GetKeptFile()};
		std::vector<Entity> lost;
		for (size_t i = 0; i < m_Before.size(); i++)
		{
			const uint64_t id = m_Old->Parts[i].ID;
			const auto index = m_New->IndexOfID.find(id);
			if (m_Before[i].Overrides.empty() ||
			    (index != m_New->IndexOfID.end() && m_Members.Entities[m_New->Parts[index->second].Parent]))
				continue;
			if (const Json entry = Json::parse(m_Before[i].Overrides); !entry.empty())
				kept.Parts[id] = entry.front();
			if (m_Before[i].Member)
				lost.push_back(m_Before[i].Member);
		}
		if (!kept.Parts.empty())
			m_Instance.Kept = CreateRef<KeptOverrides>(std::move(kept));
		for (const Entity entity : lost)
			while (const Entity child = entity.GetFirstChild())
			{
				const MissingParent missing{entity.GetUUID(), m_Root.GetUUID()};
				m_Scene.SetComponent(child, GetComponentType<MissingParent>(), &missing);
				m_Scene.Place(child, m_Root, {});
			}
		for (const Entity entity : lost)
			if (entity)
			{
				m_Scene.Await(entity.GetUUID());
				m_Scene.DestroyEntity(entity);
			}
	}

	void Add(Entity entity, const PrefabPart::Component& component)
	{
		ComponentPool& pool = m_Scene.GetPool(component.Info->Type);
		if (pool.Has(entity.GetSlot()))
			return;
		pool.Set(entity.GetSlot(), component.Value);
		if (component.HasReferences)
			RedirectReferences(component.Info->Bind(pool.FindUntyped(entity.GetSlot())),
			                   [&](Entity source) { return m_Members.Translate(source); });
	}

	void Fill(Entity entity, const PrefabPart& part)
	{
		if (const auto old = FindOld(part))
		{
			Merge(entity, m_Old->Parts[*old], part, m_Before[*old]);
			return;
		}
		Transform& transform = entity.GetTransform();
		if (part.ID != RootPartID || !m_Instance.Kept)
			transform = part.Local;
		else
		{
			// The root of a loaded instance keeps what its file gave, and what was set while the prefab was missing.
			const auto& given = m_Instance.Kept->RootKeys;
			for (const auto& [key, member] : TransformKeys)
				if (!given.contains(key) && transform.*member == Transform().*member)
					transform.*member = part.Local.*member;
			if (std::string& name = entity.GetComponent<TagComponent>().Tag;
			    !given.contains("name") && name == "Entity")
				name = part.Name;
		}
		for (const PrefabPart::Component& component : part.Components)
			Add(entity, component);
	}

	void Merge(Entity entity, const PrefabPart& old, const PrefabPart& part, const Before& before)
	{
		// An instance's name and position are always its own.
		if (std::string& name = entity.GetComponent<TagComponent>().Tag; entity != m_Root && name == old.Name)
			name = part.Name;
		Transform& transform = entity.GetTransform();
		for (const auto& [key, member] : std::span(TransformKeys).subspan(entity == m_Root ? 1 : 0))
			if (transform.*member == old.Local.*member)
				transform.*member = part.Local.*member;

		for (const PrefabPart::Component& component : part.Components)
		{
			const ComponentType type = component.Info->Type;
			if (!old.Find(type))
				Add(entity, component);
			const auto known = before.Components.find(type);
			void* const own = m_Scene.GetPool(type).FindUntyped(entity.GetSlot());
			if (known == before.Components.end() || !own)
				continue;
			const auto& [oldValues, overrides] = known->second;
			if (const FieldValues changes = FindChanges(oldValues, m_Members.Capture(component)); !changes.empty())
				for (const FieldValues* values : {&changes, &overrides})
					ApplyFields(component.Info->Bind(own), *values);
		}
		for (const auto& [type, values] : before.Components)
		{
			if (!entity || part.Find(type))
				continue;
			// One that has overrides stays, with only those, as it would come out of a file.
			const ComponentInfo& info = *FindRegisteredComponent(type);
			const Ref<void> rest = values.second.empty() ? nullptr : info.MakeDefault();
			if (rest)
				ApplyFields(info.Bind(rest.get()), values.second);
			m_Scene.SetComponent(entity, type, rest.get());
		}
	}

	Scene& m_Scene;
	Entity m_Root;
	PrefabInstance& m_Instance;
	Ref<const PrefabContent> m_New, m_Old;
	InstanceMembers m_Members;
	/// By part of m_Old.
	std::vector<Before> m_Before;
};

void AdoptWaitingChildren(Entity root)
{
	Scene& scene = root.GetScene();
	for (Entity child = root.GetFirstChild(), next; child; child = next)
	{
		next = child.GetNextSibling();
		const auto* missing = child.FindComponent<MissingParent>();
		const Entity parent = missing ? scene.GetEntityByUUID(missing->Parent) : Entity();
		if (!parent || child.Contains(parent))
			continue;
		scene.Place(child, parent, {});
		child.RemoveComponent<MissingParent>();
	}
}

}

void BuildInstance(Entity root, FieldReader& reader)
{
	if (!root.GetComponent<PrefabInstance>().Source->GetContent())
		return;
	InstanceBuilder builder(root);
	builder.Build();
	builder.ReadKept(reader);
}

void ApplyKeptOrders(Entity root)
{
	auto& instance = root.GetComponent<PrefabInstance>();
	if (!instance.Built || !instance.Kept)
		return;
	Scene& scene = root.GetScene();
	const auto rest = CreateRef<KeptOverrides>(KeptOverrides{instance.Kept->File});
	for (const auto& [id, changes] : instance.Kept->Parts)
	{
		const Entity parent = scene.GetEntityByUUID(GetMemberID(root.GetUUID(), id));
		if (!parent || !instance.Built->IndexOfID.contains(id) || !changes.contains("order"))
		{
			rest->Parts[id] = changes;
			continue;
		}
		const Json& order = changes["order"];
		if (!order.is_array())
			FieldReader::FailType("order", "a list of IDs", order);
		// From the back, so that children which it does not list end up last.
		for (size_t i = order.size(); i > 0; i--)
			if (const Entity child = scene.GetEntityByUUID(FieldReader::ToID("order", order[i - 1]));
			    child && child.GetParent() == parent && child != parent.GetFirstChild())
				scene.Place(child, parent, parent.GetFirstChild());
	}
	instance.Kept = rest->Parts.empty() ? nullptr : rest;
}

void UpdateInstance(Entity root)
{
	InstanceBuilder builder(root);
	builder.Build();
	if (const auto kept = root.GetComponent<PrefabInstance>().Kept)
	{
		FieldReader reader(kept->File, SceneFormat::Version);
		builder.ReadKept(reader);
		AdoptWaitingChildren(root);
		ApplyKeptOrders(root);
		reader.ResolveReferences();
	}
	root.GetScene().RunAddedHooks(builder.GetEntities());
}

}
