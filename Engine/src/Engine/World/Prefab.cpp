#include "Engine/World/Prefab.h"

#include "Engine/Core/Log.h"
#include "Engine/World/Internal/InstanceBuilder.h"
#include "Engine/World/Internal/SceneReader.h"
#include "Engine/World/SceneFile.h"

namespace Engine {

namespace fs = std::filesystem;

/// The files that are being read, from the outermost in.
static constinit std::vector<fs::path> s_Reading;

static std::set<Prefab*>& GetLivePrefabs()
{
	static auto* const prefabs = new std::set<Prefab*>; // Never destroyed: users keep scenes in statics.
	return *prefabs;
}

void PrefabNesting::Check(const std::set<fs::path>& files, size_t depth)
{
	for (const fs::path& file : s_Reading)
		if (files.contains(file))
			throw PrefabRefusal("the prefab {} contains itself. Take that instance out of it.", file.string());
	if (s_Reading.size() + depth > Prefab::MostDepth + 1)
		throw PrefabRefusal("prefabs are nested more than {} deep", Prefab::MostDepth);
}

PrefabNesting::PrefabNesting(const fs::path& file)
{
	const fs::path identity = Assets::Identify(file);
	Check({identity}, 1);
	s_Reading.push_back(identity);
}

PrefabNesting::~PrefabNesting()
{
	s_Reading.pop_back();
}

static void AddPart(PrefabContent& content, Entity entity, size_t parent, const Transform& local)
{
	const size_t index = content.Parts.size();
	if (index > 0)
		content.Parts[parent].Children.push_back(index);
	const uint64_t id = index == 0 ? RootPartID : uint64_t(entity.GetUUID());
	PrefabPart& part = content.Parts.emplace_back(PrefabPart{id, parent, {}, entity.GetName(), local});
	content.IndexOfID[id] = content.IndexOfSlot[entity.GetSlot()] = index;
	for (const ComponentType type : content.Source->ListComponents(entity))
		if (const ComponentInfo* info = FindRegisteredComponent(type))
		{
			void* const value = content.Source->GetPool(type).FindUntyped(entity.GetSlot());
			bool hasReferences = false;
			RedirectReferences(info->Bind(value), [&](Entity held) {
				hasReferences |= held != Entity();
				return held;
			});
			part.Components.push_back({info, value, hasReferences});
		}
}

/// Lists the parts of a content under its RootID. The file's other roots go under that, where they are.
static void ListParts(PrefabContent& content, const std::string& name)
{
	const Entity root = content.Source->GetEntityByUUID(content.RootID);
	if (root)
		AddPart(content, root, 0, root.GetParent() ? root.GetWorldTransform() : root.GetTransform());
	else
		content.IndexOfID[content.Parts.emplace_back(PrefabPart{RootPartID, 0, {}, name}).ID] = 0;
	const glm::mat4 toRoot = glm::inverse(content.Parts[0].Local.GetTransform());
	for (const Entity top : {root, Entity()})
		for (const Entity entity : content.Source->ListTree(top))
		{
			if (content.IndexOfSlot.contains(entity.GetSlot()))
				continue;
			const Entity parent = entity.GetParent();
			const Transform& local = entity.GetTransform();
			const glm::mat4 placed = toRoot * local.GetTransform();
			const bool moves = root && !parent && std::isfinite(glm::determinant(placed));
			AddPart(content, entity, parent ? content.IndexOfSlot[parent.GetSlot()] : 0,
			        moves ? Transform::FromMatrix(placed, local) : local);
		}
}

Prefab::Prefab(fs::path asked, fs::path fullPath)
    : m_Asked(std::move(asked)), m_FullPath(std::move(fullPath)), m_Identity(Assets::Identify(m_FullPath))
{
	GetLivePrefabs().insert(this);
}

Prefab::~Prefab()
{
	GetLivePrefabs().erase(this);
}

Ref<Prefab> Prefab::Create(const fs::path& path)
{
	return Assets::Get<Prefab>(path, {},
	                           [&](const fs::path& fullPath) { return MainThread::Own(new Prefab(path, fullPath)); });
}

void Prefab::Read(AssetWatch& watch)
{
	const ScopedFlag reading(m_Reading);
	m_Stale = false;
	const auto content = CreateRef<PrefabContent>();
	content->Source = CreateRef<Scene>();
	content->Files = {m_Identity};
	watch.Track(m_FullPath);
	std::error_code ignored;
	const std::string text = Files::Read(fs::exists(m_FullPath, ignored) ? m_FullPath : m_Asked, SceneFile::MostBytes);
	SceneReader(*content->Source, m_FullPath).Read(text, m_Asked.string());

	std::set<const Prefab*> nested;
	content->Source->Each<PrefabInstance>([&](Entity, const PrefabInstance& instance) {
		if (!nested.insert(instance.Source.get()).second)
			return;
		content->Files.insert(instance.Source->m_Identity);
		if (!instance.Built)
			return;
		content->Files.insert(instance.Built->Files.begin(), instance.Built->Files.end());
		content->Depth = std::max(content->Depth, instance.Built->Depth + 1);
	});
	for (const fs::path& file : content->Files)
		if (file != m_Identity)
			watch.Track(file);
	if (const Entity first = content->Source->GetFirstRoot(); first && !first.GetNextSibling())
		content->RootID = first.GetUUID();
	ListParts(*content, m_FullPath.stem().string());
	m_Content = content;
	m_Rerooted.clear();

	// A snapshot takes its handles from its original, so that goes first.
	for (const bool snapshots : {false, true})
		Scene::ForEachScene([&](Scene& scene) {
			if (snapshots ? scene.m_Original != nullptr : !scene.m_Dormant)
				UpdateInstances(scene);
		});
}

const Ref<const PrefabContent>& Prefab::GetContent(std::optional<uint64_t> rootID)
{
	if (!m_Content || !rootID || *rootID == m_Content->RootID ||
	    (*rootID != AddedRootID && !m_Content->Source->GetEntityByUUID(*rootID)))
		return m_Content;
	Ref<const PrefabContent>& known = m_Rerooted[*rootID];
	if (!known)
	{
		const auto content =
		    CreateRef<PrefabContent>(PrefabContent{m_Content->Source, m_Content->Files, m_Content->Depth, *rootID});
		ListParts(*content, m_FullPath.stem().string());
		known = content;
	}
	return known;
}

Ref<const PrefabContent> Prefab::GetVersion(Entity root)
{
	return root.GetComponent<PrefabInstance>().Built;
}

void Prefab::UpdateFrom(Entity root, const Ref<const PrefabContent>& version)
{
	auto* instance = root.FindComponent<PrefabInstance>();
	if (!instance || !version || instance->Built == version)
		return;
	instance->Built = version;
	UpdateInstance(root);
}

void Prefab::UpdateInstances(Scene& scene)
{
	scene.Each<PrefabInstance>([](Entity root, const PrefabInstance& instance) {
		try
		{
			if (instance.Built != instance.Source->GetContent(instance.RootID))
				UpdateInstance(root);
		}
		catch (const Error& error)
		{
			ENGINE_ERROR("An instance of {} could not be brought up to date: {}",
			             instance.Source->GetFullPath().string(), error.what());
		}
	});
}

void Prefab::LoadOrThrow()
{
	if (m_Reading)
		PrefabNesting::Check({m_Identity}, 1);
	if (!m_Content)
		m_Watch.StartOrThrow([this](AssetWatch& watch) { Read(watch); });
	else if (!s_Reading.empty())
		PrefabNesting::Check(m_Content->Files, m_Content->Depth);
}

void Prefab::LoadOrLog()
{
	try
	{
		LoadOrThrow();
	}
	catch (const PrefabRefusal&)
	{
		throw;
	}
	catch (const Error& error)
	{
		m_Watch.Fail(error.what());
	}
}

void Prefab::ReloadIfChanged()
{
	if (m_Reading)
		return;
	if (m_Stale)
		m_Watch.Reload();
	else if (m_Content)
		m_Watch.ReloadIfChanged();
}

bool Prefab::Includes(const fs::path& file) const
{
	return file == m_Identity || (m_Content && m_Content->Files.contains(file));
}

void Prefab::ReloadAllThatInclude(const fs::path& file)
{
	// All are marked first, since reading one reads those within it. A file's stamp is too coarse to go by.
	for (Prefab* prefab : GetLivePrefabs())
		prefab->m_Stale = prefab->Includes(file) && prefab->m_Watch.HasStarted();
	for (Prefab* prefab : std::set(GetLivePrefabs()))
		if (GetLivePrefabs().contains(prefab) && prefab->m_Stale) // Reading one may let go of another.
			prefab->ReloadIfChanged();
}

ComponentType Prefab::GetInstanceType()
{
	return GetComponentType<PrefabInstance>();
}

Entity Prefab::FindInstance(Entity entity)
{
	for (Entity root = entity; root; root = root.GetParent())
		if (const auto* instance = root.FindComponent<PrefabInstance>())
		{
			// An instance that was added to another is the nearest, and is no part of that other.
			const bool isMember =
			    root == entity ||
			    (instance->Built && std::ranges::count(InstanceMembers(root, *instance->Built).Entities, entity) > 0);
			return isMember ? root : Entity();
		}
	return {};
}

Ref<Prefab> Prefab::Of(Entity root)
{
	const auto* instance = root.FindComponent<PrefabInstance>();
	return instance ? instance->Source : nullptr;
}

void Prefab::Unpack(Entity root)
{
	root.RemoveComponent<PrefabInstance>();
}

Entity Scene::InstantiateFile(std::string_view path)
{
	MainThread::Check("Scene::Instantiate");
	auto known = m_Prefabs.find(path);
	if (known == m_Prefabs.end())
	{
		const Ref<Prefab> prefab = Prefab::Create(path);
		prefab->LoadOrThrow();
		known = m_Prefabs.emplace(path, prefab).first;
	}
	return Instantiate(known->second);
}

Entity Scene::Instantiate(const Ref<Prefab>& prefab)
{
	MainThread::Check("Scene::Instantiate");
	if (!prefab)
		throw Error(
		    "Scene::Instantiate: the prefab is null. Make it with Prefab::Create, or choose one in the inspector.");
	prefab->LoadOrThrow();
	const Entity root = CreateEntity(prefab->GetContent()->Parts[0].Name);
	FindPool<PrefabInstance>().Add(root.m_Slot, PrefabInstance{prefab});
	UpdateInstance(root);
	return root;
}

}
