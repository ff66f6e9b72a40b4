#include "Engine/Renderer/Internal/UniformStore.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Spelling.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <algorithm>
#include <charconv>

namespace Engine {

namespace {

using Detail::SetterType;

struct SetterInfo
{
	const char* Name;
	const char* GlslName;
	Glsl::ValueType Type;

	/// Matrices arrive with their columns padded, as std140 has them.
	uint32_t GetBytes() const { return Type.Columns > 1 ? Type.Columns * 16u : Type.Rows * 4u; }
};

constexpr auto Setters = std::to_array<SetterInfo>({{"SetInt", "int", {true, 1}},
                                                    {"SetInt2", "ivec2", {true, 2}},
                                                    {"SetInt3", "ivec3", {true, 3}},
                                                    {"SetInt4", "ivec4", {true, 4}},
                                                    {"SetFloat", "float", {false, 1}},
                                                    {"SetFloat2", "vec2", {false, 2}},
                                                    {"SetFloat3", "vec3", {false, 3}},
                                                    {"SetFloat4", "vec4", {false, 4}},
                                                    {"SetMat2", "mat2", {false, 2, 2}},
                                                    {"SetMat3", "mat3", {false, 3, 3}},
                                                    {"SetMat4", "mat4", {false, 4, 4}}});

/// Samplers, which have no value, are set as ints.
const SetterInfo* FindSetter(const Glsl::UniformValue* value)
{
	const auto* found = std::find_if(Setters.begin(), Setters.end(),
	                                 [&](const SetterInfo& setter) { return !value || setter.Type == value->Type; });
	return found == Setters.end() ? nullptr : found;
}

/// Splits "name[3]" into "name" and 3.
std::optional<std::pair<std::string_view, uint32_t>> SplitIndex(std::string_view name)
{
	const size_t bracket = name.rfind('[');
	if (bracket == std::string_view::npos || !name.ends_with(']'))
		return std::nullopt;
	uint32_t index = 0;
	const auto [end, error] = std::from_chars(&name[bracket + 1], &name.back(), index);
	if (error != std::errc() || end != &name.back())
		return std::nullopt;
	return std::pair(name.substr(0, bracket), index);
}

std::optional<uint32_t> FindMatrix(const Glsl::ShaderInterface& interface, std::string_view name)
{
	for (uint32_t i = 0; i < interface.Uniforms.size(); i++)
		if (interface.Uniforms[i].Name == name && interface.Uniforms[i].Type == "mat4")
			return i;
	return std::nullopt;
}

/// A shader without loose uniforms gets a block all the same.
size_t GetBlockBytes(const Glsl::ShaderInterface& interface)
{
	return std::max<size_t>(interface.InitialValues.size(), 16);
}

}

UniformStore::UniformStore(const Shader& shader, const Glsl::ShaderInterface& interface, Detail::UniformCache& cache,
                           bool quiet)
    : Samplers(interface.Samplers.size()), Units(interface.TextureUnits), ImageUnits(interface.ImageUnits),
      Layout(interface, FindMatrix(interface, Glsl::TransformName)), m_Shader(shader), m_Interface(interface),
      m_Cache(cache), m_Quiet(quiet), m_Block(interface.InitialValues),
      m_Transform(FindMatrix(interface, Glsl::TransformName)),
      m_ViewProjection(FindMatrix(interface, Glsl::ViewProjectionName))
{
	m_Block.resize(GetBlockBytes(interface) + interface.TextureUnits * sizeof(float));
	for (const Glsl::UniformValue& value : interface.Values)
		m_Targets[value.Name] = {&value, 0, std::max(value.ArrayLength, 1u)};
	for (const Glsl::UniformBlock& block : interface.Blocks)
		BlockBindings.push_back(block.Binding);
	for (uint32_t i = 0; i < interface.Samplers.size(); i++)
	{
		const Glsl::Sampler& sampler = interface.Samplers[i];
		Samplers[i].Slot = int(sampler.InitialSlot % Gpu::MaxTextureSlots);
		if (sampler.Unit)
			(sampler.IsImage ? ImageUnits : Units)[*sampler.Unit] = {&sampler, &Samplers[i], sampler.Shape};
		const auto element = SplitIndex(sampler.Name);
		Target& target =
		    m_Targets.try_emplace(std::string(element ? element->first : sampler.Name), Target{nullptr, i, 0})
		        .first->second;
		if (target.Value)
			target = {nullptr, i, 0}; // A sampler in a struct leaves a uint in its place.
		target.Count++;
	}

	// A shader that is drawn without Submit still sees its object where the mesh has it.
	const glm::mat4 identity(1.0f);
	std::memcpy(m_Record.data(), &identity, sizeof identity);
	if (m_ViewProjection)
		std::memcpy(Locate(*m_ViewProjection), &identity, sizeof identity);
	OnLayoutChanged();
}

std::pair<const std::string, UniformStore::Target>* UniformStore::Find(std::string_view name)
{
	if (const auto known = m_Targets.find(name); known != m_Targets.end())
		return &*known;
	for (const std::string& prefix : m_Interface.Prefixes)
		if (name.starts_with(prefix))
			return Find(name.substr(prefix.size()));

	const auto element = SplitIndex(name);
	const auto array = element ? m_Targets.find(element->first) : m_Targets.end();
	if (!element || array == m_Targets.end() || element->second >= array->second.Count)
		return nullptr;
	const Target whole = array->second;
	return &*m_Targets
	             .emplace(name, Target{whole.Value, whole.Element + element->second, whole.Count - element->second})
	             .first;
}

std::byte* UniformStore::Locate(const Target& target, uint32_t index)
{
	if (!target.Value)
		return reinterpret_cast<std::byte*>(&Samplers[target.Element + index].Slot);
	const uint32_t offset = target.Value->Offset + (target.Element + index) * target.Value->Type.Columns * 16u;
	return Locate(target.Value->Owner) + (offset - m_Interface.Uniforms[target.Value->Owner].Offset);
}

std::byte* UniformStore::Locate(uint32_t uniform)
{
	const std::optional<uint32_t> inRecord = Layout.GetOffset(uniform);
	return inRecord ? &m_Record[*inRecord] : &m_Block[m_Interface.Uniforms[uniform].Offset];
}

void UniformStore::Set(std::string_view name, SetterType type, const std::byte* values, size_t count)
{
	const SetterInfo& setter = Setters.at(size_t(type));
	const Detail::UniformKey key(name, type);
	// The inline setters look only at a name's first slot.
	for (const auto& entry :
	     std::span(m_Cache.Entries).subspan(Detail::UniformCache::GetSlot(key), Detail::UniformCache::Probes))
		if (count == 1 && entry.Matches(key, name))
		{
			if (entry.PerObject)
				std::memcpy(entry.Value, values, setter.GetBytes());
			else
				Write(*static_cast<const Target*>(entry.Target), values, 1, setter.GetBytes());
			return;
		}

	auto* found = Find(name);
	const SetterInfo* right = found ? FindSetter(found->second.Value) : nullptr;
	if (right != &setter)
	{
		auto known = m_Unmatched.find(name);
		if (known == m_Unmatched.end())
			known = m_Unmatched.emplace(name, Unmatched()).first;
		if (!m_Quiet && !m_Reported.contains(name))
		{
			if (!found)
				Report(name, ExplainUnknown(name));
			else if (!right)
				Report(name, fmt::format("no setter fits '{}'. Declare it as a square matrix.", name));
			else
				Report(name,
				       fmt::format("'{}' is {}, so {} does not fit it. Use {}.", name,
				                   found->second.Value ? right->GlslName : "a sampler", setter.Name, right->Name));
		}
		known->second.Type = type;
		known->second.Values.assign(values, values + count * setter.GetBytes());
		known->second.Count = count;
		return;
	}

	Target& target = found->second;
	const auto fitting = uint32_t(std::min<size_t>(count, target.Count));
	Write(target, values, fitting, setter.GetBytes());
	target.SetCount = std::max(target.SetCount, fitting);
	if (fitting > 0 && found->first == name)
		Remember(found->first, type, target);
}

void UniformStore::Write(const Target& target, const std::byte* values, uint32_t count, size_t bytes)
{
	if (target.Value)
		WriteValues(target, values, count, bytes);
	else
		WriteSlots(target, values, count);
}

void UniformStore::WriteSlots(const Target& target, const std::byte* slots, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
	{
		int slot = 0;
		std::memcpy(&slot, slots + i * sizeof slot, sizeof slot);
		if (slot < 0 || slot >= int(Gpu::MaxTextureSlots))
			throw Error("Shader '{}': sampler '{}' was given slot {}, but slots run from 0 to {}", m_Shader.GetName(),
			            m_Interface.Samplers[target.Element + i].Name, slot, Gpu::MaxTextureSlots - 1);
		RenderContext* context = RenderContext::Find();
		if (std::exchange(Samplers[target.Element + i].Slot, slot) == slot || !context)
			continue;
		if (m_Interface.Samplers[target.Element + i].IsImage)
			context->Batches.Flush();
		else
			context->Batches.OnTextureChanged();
	}
}

void UniformStore::WriteValues(const Target& target, const std::byte* values, uint32_t count, size_t bytes)
{
	const uint32_t uniform = target.Value->Owner;
	const size_t stride = target.Value->Type.Columns * size_t(16);
	if (stride == bytes)
		bytes *= std::exchange(count, 1);

	RenderContext* context = RenderContext::Find();
	if (!Layout.GetOffset(uniform))
	{
		const std::byte* old = Locate(target, 0);
		uint32_t same = 0;
		while (same < count && (bytes == 0 || std::memcmp(old + same * stride, values + same * bytes, bytes) == 0))
			same++;
		if (same == count)
			return;
		if (context)
			context->Batches.CloseRun();
		if (!TryMoveToRecord(uniform))
			m_SharedVersion++;
	}
	else if (uniform == m_Transform && context)
		context->Batches.EndRun(); // That sets it to the last Submit's.
	std::byte* place = Locate(target, 0);
	for (size_t i = 0; i < count && bytes > 0; i++)
		std::memcpy(place + i * stride, values + i * bytes, bytes);
}

void UniformStore::SetLayer(const TextureUnit& unit, float layer)
{
	if (!unit.IsPerObject && unit.Declared->LayerUniform)
		TryMoveToRecord(*unit.Declared->LayerUniform);
	*unit.Layer = layer;
}

bool UniformStore::TryMoveToRecord(uint32_t uniform)
{
	RenderContext* context = RenderContext::Find();
	if (!context || !IsInWindow(context->Batches.GetWindow()) || uniform == m_ViewProjection)
		return false;
	const std::optional<uint32_t> offset = Layout.FindRoom(uniform);
	if (!offset)
		return false;
	const std::span value(Locate(uniform), m_Interface.Uniforms[uniform].Size);
	context->Batches.WidenRecords(*this, *offset, value);
	Layout.Add(uniform, *offset);
	std::memcpy(Locate(uniform), value.data(), value.size());
	OnLayoutChanged();
	if (IsPartOfPlacing(uniform))
		context->Batches.OnPlacingChanged(*this);
	return true;
}

void UniformStore::CopyToBlock(const std::vector<Glsl::RecordField>& fields)
{
	for (const Glsl::RecordField& field : fields)
		std::memcpy(&m_Block[m_Interface.Uniforms[field.Uniform].Offset], &m_Record[field.Offset],
		            m_Interface.Uniforms[field.Uniform].Size);
}

void UniformStore::ReviewLayout()
{
	CopyToBlock(Layout.GetFields());
	if (!Layout.Review())
		return;
	for (const Glsl::RecordField& field : Layout.GetFields())
		std::memcpy(&m_Record[field.Offset], &m_Block[m_Interface.Uniforms[field.Uniform].Offset],
		            m_Interface.Uniforms[field.Uniform].Size);
	m_SharedVersion++;
	OnLayoutChanged();
}

void UniformStore::OnLayoutChanged()
{
	m_Cache = {};
	for (TextureUnit& unit : Units)
		if (const std::optional<uint32_t> uniform = unit.Declared->LayerUniform)
		{
			unit.Layer = reinterpret_cast<float*>(Locate(*uniform));
			unit.IsPerObject = Layout.GetOffset(*uniform).has_value();
		}
}

void UniformStore::Remember(const std::string& name, SetterType type, const Target& target)
{
	// Submit writes the transform elsewhere while a run is open, so setting it must always reach WriteValues.
	if (target.Value && target.Value->Owner == m_Transform)
		return;
	const Detail::UniformKey key(name, type);
	const auto slots =
	    std::span(m_Cache.Entries).subspan(Detail::UniformCache::GetSlot(key), Detail::UniformCache::Probes);
	const auto usable = std::find_if(slots.begin(), slots.end(),
	                                 [&](const auto& entry) { return !entry.Value || entry.Matches(key, name); });
	(usable == slots.end() ? slots.front() : *usable) = Detail::UniformCache::Entry{
	    key, name.c_str(), Locate(target, 0), &target, target.Value && Layout.GetOffset(target.Value->Owner)};
}

void UniformStore::SetTexture(std::string_view name, const Ref<const Texture>& texture, TexturePart part)
{
	if (part != TexturePart() && texture)
	{
		texture->CheckPart(part);
		if (texture->m_Shape == Gpu::TextureShape::Flat)
			part.Layer.reset();
	}
	else
		part = {};
	const auto* found = Find(name);
	if (found && !found->second.Value)
	{
		SamplerState& state = Samplers[found->second.Element];
		if (state.Direct == texture && state.Part == part)
			return;
		RenderContext* context = RenderContext::Find();
		const bool isImage = m_Interface.Samplers[found->second.Element].IsImage;
		if (isImage && texture)
			texture->MakeWritable(true);
		// A batch's key tells neither images nor parts apart.
		if (context && (isImage || state.Part != part))
			context->Batches.Flush();
		state.Part = part;
		const Ref<const Texture> old = std::exchange(state.Direct, texture);
		if (context)
			context->Batches.OnTextureChanged();
		return;
	}
	Report(name,
	       found ? fmt::format("'{}' is not a sampler, so SetTexture does not fit it", name) : ExplainUnknown(name));
	m_TexturesByName[std::string(name)] = {texture, part};
}

void UniformStore::SetBlockBinding(std::string_view name, uint32_t binding)
{
	if (binding >= UniformBuffer::BindingCount)
		throw Error("Shader::SetUniformBlockBinding: the binding is {}, but must be 0 to {}", binding,
		            UniformBuffer::BindingCount - 1);
	m_BindingsByName[std::string(name)] = binding;
	const auto block = std::find_if(m_Interface.Blocks.begin(), m_Interface.Blocks.end(),
	                                [&](const auto& candidate) { return candidate.Name == name; });
	if (block == m_Interface.Blocks.end())
		Report(name, fmt::format("it reads no uniform block named '{}'", name));
	else
		BlockBindings[size_t(block - m_Interface.Blocks.begin())] = binding;
}

void UniformStore::TakeValuesFrom(UniformStore& old)
{
	// An edit may drop a uniform that the app no longer sets. If it still does, that is reported then.
	m_Quiet = true;
	for (const auto& [name, unmatched] : old.m_Unmatched)
		Set(name, unmatched.Type, unmatched.Values.data(), unmatched.Count);
	for (const auto& [name, target] : old.m_Targets)
	{
		if (target.SetCount == 0)
			continue;
		const SetterInfo* setter = FindSetter(target.Value);
		std::vector<std::byte> values;
		for (uint32_t i = 0; i < target.SetCount; i++)
			values.insert(values.end(), old.Locate(target, i), old.Locate(target, i) + setter->GetBytes());
		Set(name, SetterType(setter - Setters.data()), values.data(), target.SetCount);
	}
	for (const auto& [name, given] : old.m_TexturesByName)
		SetTexture(name, given.first, given.second);
	for (size_t i = 0; i < old.Samplers.size(); i++)
		if (old.Samplers[i].Direct)
			SetTexture(old.m_Interface.Samplers[i].Name, old.Samplers[i].Direct, old.Samplers[i].Part);
	for (const auto& [name, binding] : old.m_BindingsByName)
		SetBlockBinding(name, binding);
	m_Reported = old.m_Reported;
	m_Quiet = false;
}

void UniformStore::Report(std::string_view name, const std::string& problem)
{
	if (!m_Quiet && m_Reported.emplace(name).second)
		ENGINE_ERROR("Shader '{}': {}", m_Shader.GetName(), problem);
}

std::string UniformStore::ExplainUnknown(std::string_view name) const
{
	const auto element = SplitIndex(name);
	if (const auto array = element ? m_Targets.find(element->first) : m_Targets.end(); array != m_Targets.end())
		return fmt::format("'{}' is past the end of '{}', which has {} elements", name, array->first,
		                   array->second.Count);
	std::vector<std::string> names;
	for (const auto& [known, target] : m_Targets)
		names.push_back(known);
	return fmt::format("it has no uniform '{}'. {}", name,
	                   names.empty() ? "It declares none outside blocks."
	                                 : fmt::format("Did you mean '{}'?", FindNearestName(name, names)));
}

std::optional<UniformStore::Placing> UniformStore::FindPlacing() const
{
	const std::optional<Glsl::PositionSource>& source = m_Interface.Position;
	const std::optional<uint32_t> model = source ? Layout.GetOffset(source->Model) : std::nullopt;
	if (!source || !model)
		return std::nullopt;
	Placing placing{glm::mat4(1.0f), *model};
	for (const uint32_t& uniform : source->Camera)
	{
		if (Layout.GetOffset(uniform))
			return std::nullopt;
		const auto& matrix = *reinterpret_cast<const glm::mat4*>(&m_Block[m_Interface.Uniforms[uniform].Offset]);
		placing.Camera =
		    &uniform == source->Camera.data() ? matrix : glm::mat4(glm::dmat4(matrix) * glm::dmat4(placing.Camera));
	}
	return placing;
}

bool UniformStore::IsPartOfPlacing(uint32_t uniform) const
{
	const std::optional<Glsl::PositionSource>& source = m_Interface.Position;
	return source &&
	       (uniform == source->Model || std::count(source->Camera.begin(), source->Camera.end(), uniform) > 0);
}

void UniformStore::SetViewProjection(const glm::mat4& matrix)
{
	if (!m_ViewProjection)
		return;
	std::byte* value = &m_Block[m_Interface.Uniforms[*m_ViewProjection].Offset];
	if (std::memcmp(value, reinterpret_cast<const std::byte*>(&matrix), sizeof matrix) == 0)
		return;
	std::memcpy(value, &matrix, sizeof matrix);
	m_SharedVersion++;
}

Gpu::BufferSlice UniformStore::StageBlock(CommandRecorder& recorder, bool withRecord)
{
	if (withRecord)
		CopyToBlock(Layout.GetFields());
	const std::pair now(recorder.GetMemoryEpoch(), m_SharedVersion);
	if (m_StagedFor != now || (withRecord && !Layout.GetFields().empty()))
		m_Staged = recorder.Stage(std::span(m_Block).first(GetBlockBytes(m_Interface)));
	m_StagedFor = now;
	return m_Staged;
}

}
