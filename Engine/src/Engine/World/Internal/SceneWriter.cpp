#include "Engine/World/Internal/SceneWriter.h"

#include "Engine/World/Internal/FieldWriter.h"
#include "Engine/World/Internal/InstanceBuilder.h"
#include "Engine/World/Internal/SceneFormat.h"

#include <unordered_set>

namespace Engine {

namespace {

class SceneWriter
{
public:
	SceneWriter(Scene& scene, const std::filesystem::path& file, SceneFile::Unsavable unsavable)
	    : m_Scene(scene), m_Out(scene, file, unsavable)
	{
	}

	std::string Write()
	{
		m_Out.Open("{");
		FieldWriter::AppendText(m_Out.Key("format"), SceneFormat::Name);
		m_Out.Key("version") += std::to_string(SceneFormat::Version);
		m_Out.Key("entities");
		m_Out.Open("[");
		for (const Entity entity : m_Scene.ListTree())
			try
			{
				if (!m_Members.contains(entity.GetSlot()))
					WriteEntity(entity);
			}
			catch (const Error& error)
			{
				throw Error("entity '{}': {}", m_Subject.GetName(), error.what());
			}
		m_Out.Close("]");
		m_Out.Close("}\n");
		return std::move(m_Out.Text);
	}

	std::string WritePart(const PrefabContent& content, const InstanceMembers& members, size_t index)
	{
		m_Out.Open("{");
		WriteOverrides(content.Parts[index], members, index);
		m_Out.Close("}");
		return std::exchange(m_Out.Text, {});
	}

private:
	void WriteEntity(Entity entity)
	{
		m_Subject = entity;
		const size_t start = m_Out.NewLine().size();
		m_Out.Open("{");
		FieldWriter::AppendID(m_Out.Key("id"), entity.GetUUID());
		FieldWriter::AppendText(m_Out.Key("name"), entity.GetName());
		if (const Entity parent = entity.GetParent())
		{
			const auto* missing = entity.FindComponent<MissingParent>();
			const auto* above =
			    missing && missing->Root == parent.GetUUID() ? parent.FindComponent<PrefabInstance>() : nullptr;
			FieldWriter::AppendID(m_Out.Key("parent"),
			                      above && above->Kept ? missing->Parent : uint64_t(parent.GetUUID()));
		}
		if (const auto* instance = entity.FindComponent<PrefabInstance>())
			WriteInstance(entity, *instance);
		else
		{
			for (const auto& [key, member] : TransformKeys)
				m_Out(key, entity.GetTransform().*member);
			m_Out.Key("components");
			m_Out.Open("{");
			WriteComponents(entity, nullptr, nullptr);
			m_Out.Close("}");
		}
		m_Out.Close("}");
		// Only a very long record can be past a limit.
		if (m_Out.Text.size() - start > SceneFormat::MaxValues)
			SceneFormat::FindEntities("[[" + m_Out.Text.substr(start));
	}

	/// All of them or, given its part in an instance, only how they differ from the part's.
	void WriteComponents(Entity entity, const PrefabPart* part, const InstanceMembers* members)
	{
		const std::deque<ComponentInfo>& infos = GetRegisteredComponents();
		for (const ComponentInfo& info : infos)
		{
			void* const own = m_Scene.GetPool(info.Type).FindUntyped(entity.GetSlot());
			const PrefabPart::Component* usual = part ? part->Find(info.Type) : nullptr;
			if (own && usual)
			{
				const FieldValues overrides = members->FindOverrides(*usual, own);
				m_Out.WriteUnlessEmpty(info.Name, [&] { m_Out.WriteFields(entity, info, own, &overrides); });
			}
			else if (own)
			{
				m_Out.Key(info.Name);
				m_Out.Open("{");
				m_Out.WriteFields(entity, info, own, nullptr);
				m_Out.Close("}");
			}
			else if (usual)
				m_Out.Key(info.Name) += "null";
		}
		if (const auto* unknown = entity.FindComponent<UnknownData>())
			for (const auto& [name, text] : unknown->Components)
				if (!IsWritten(entity, name))
					m_Out.Key(name) += text;
	}

	void WriteInstance(Entity root, const PrefabInstance& instance)
	{
		const std::string& path = m_Out.QuotePath("prefab", instance.Source->GetFullPath());
		m_Out.Key("prefab") += path;
		if (instance.RootID == AddedRootID)
			m_Out.Key("source") += "null";
		else if (instance.RootID)
			FieldWriter::AppendID(m_Out.Key("source"), *instance.RootID);
		const KeptOverrides* kept = instance.Kept.get();
		const PrefabContent* content = instance.Built.get();
		const Transform usual = content ? content->Parts[0].Local : Transform();
		for (const auto& [key, member] : TransformKeys)
			if (member == &Transform::Translation || root.GetTransform().*member != usual.*member ||
			    (kept && kept->RootKeys.contains(key)))
				m_Out(key, root.GetTransform().*member);

		std::optional<InstanceMembers> members;
		if (content)
			members.emplace(root, *content);
		m_Out.WriteUnlessEmpty("components", [&] {
			WriteComponents(root, content ? &content->Parts[0] : nullptr, members ? &*members : nullptr);
			if (kept && kept->Parts.contains(RootPartID))
			{
				const nlohmann::json components =
				    kept->Parts.at(RootPartID).value("components", nlohmann::json::object());
				for (const auto& component : components.items())
					if (!IsWritten(root, component.key()))
						m_Out.Key(component.key()) += component.value().dump();
			}
		});
		m_Out.WriteUnlessEmpty("overrides", [&] {
			for (size_t i = 0; content && i < content->Parts.size(); i++)
				WriteOverrides(content->Parts[i], *members, i);
			if (kept)
				WriteKept(*kept, content, members ? &*members : nullptr);
		});
	}

	void WriteKept(const KeptOverrides& kept, const PrefabContent* content, const InstanceMembers* members)
	{
		for (auto [id, changes] : kept.Parts)
		{
			if (content && content->IndexOfID.contains(id) &&
			    members->Entities[content->Parts[content->IndexOfID.at(id)].Parent])
				continue; // WriteOverrides has spoken for it.
			if (id == RootPartID)
				changes.erase("components"); // They lie in the root's own record.
			if (id != RootPartID || !changes.empty())
				m_Out.Key(GetPartKey(id)) += changes.dump();
		}
	}

	void WriteOverrides(const PrefabPart& part, const InstanceMembers& members, size_t index)
	{
		const Entity entity = members.Entities[index];
		if (!entity)
		{
			if (members.Entities[part.Parent])
				m_Out.Key(GetPartKey(part.ID)) += "null";
			return;
		}
		m_Subject = entity;
		m_Out.WriteUnlessEmpty(GetPartKey(part.ID), [&] {
			if (part.ID != RootPartID)
			{
				m_Members.insert(entity.GetSlot());
				if (entity.GetName() != part.Name)
					FieldWriter::AppendText(m_Out.Key("name"), entity.GetName());
				for (const auto& [key, member] : TransformKeys)
					if (entity.GetTransform().*member != part.Local.*member)
						m_Out(key, entity.GetTransform().*member);
				m_Out.WriteUnlessEmpty("components", [&] { WriteComponents(entity, &part, &members); });
			}
			if (members.HasUsualChildren(index))
				return;
			m_Out.Key("order");
			m_Out.Open("[");
			for (Entity child = entity.GetFirstChild(); child; child = child.GetNextSibling())
				FieldWriter::AppendID(m_Out.NewLine(), child.GetUUID());
			m_Out.Close("]");
		});
	}

	static std::string GetPartKey(uint64_t id)
	{
		return id == RootPartID ? SceneFormat::RootKey : fmt::format("{:016x}", id);
	}

	/// Null for a name that no type has.
	static const ComponentInfo* FindByName(const std::string& name)
	{
		const auto found = std::ranges::find(GetRegisteredComponents(), name, &ComponentInfo::Name);
		return found == GetRegisteredComponents().end() ? nullptr : &*found;
	}

	bool IsWritten(Entity entity, const std::string& name) const
	{
		const ComponentInfo* info = FindByName(name);
		return info && m_Scene.GetPool(info->Type).Has(entity.GetSlot());
	}

	Scene& m_Scene;
	FieldWriter m_Out;
	/// The entity to name in a message.
	Entity m_Subject;
	/// The slots of entities that their instance's record covers.
	std::unordered_set<uint32_t> m_Members;
};

}

std::string WritePartOverrides(const PrefabContent& content, const InstanceMembers& members, size_t index,
                               const std::filesystem::path& file)
{
	return SceneWriter(members.Entities[0].GetScene(), file, SceneFile::Unsavable::LeaveOut)
	    .WritePart(content, members, index);
}

std::string WriteScene(Scene& scene, const std::filesystem::path& file, SceneFile::Unsavable unsavable)
{
	return SceneWriter(scene, file, unsavable).Write();
}

}
