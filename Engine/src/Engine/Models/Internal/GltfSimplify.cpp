#include "Engine/Core/Error.h"
#include "Engine/Models/Internal/Gltf.h"

#include <map>
#include <set>

namespace Engine::Import {
namespace {

/// Returns its index.
size_t Append(Json& list, Json item)
{
	list.push_back(std::move(item));
	return list.size() - 1;
}

/// Returns the index of a new accessor.
size_t AddFloats(Json& gltf, Source& source, std::span<const float> values, size_t count, const Json& type)
{
	const std::string bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
	const size_t buffer =
	    Append(gltf["buffers"], {{"uri", AddBuffer(source, {.Text = bytes})}, {"byteLength", bytes.size()}});
	const size_t view = Append(gltf["bufferViews"], {{"buffer", buffer}, {"byteLength", bytes.size()}});
	return Append(gltf["accessors"],
	              {{"bufferView", view}, {"componentType", Float}, {"count", count}, {"type", type}});
}

/// assimp takes every attribute but colours and joints to be floats.
size_t ConvertToFloats(Json& gltf, Source& source, const Json& accessor)
{
	const int type = accessor.at("componentType");
	const std::string shape = accessor.at("type");
	if (!accessor.contains("bufferView") || accessor.contains("sparse") || type < Byte || type > UnsignedShort ||
	    shape < "VEC2" || shape > "VEC4")
		throw Error(
		    "it has an attribute of integers that is sparse, compressed or of an unknown type. Export it with floats.");
	const Json& view = gltf.at("bufferViews").at(accessor["bufferView"].get<size_t>());
	const Content& content = source.Contents.at(gltf.at("buffers").at(view.at("buffer").get<size_t>()).at("uri"));
	const size_t width = type < Short ? 1 : 2, components = size_t(shape[3] - '0'), count = GetCount(accessor, "count");
	const size_t stride = std::clamp<size_t>(GetCount(view, "byteStride"), width * components, 252),
	             start = GetCount(view, "byteOffset") + GetCount(accessor, "byteOffset");
	const size_t length = count == 0 ? 0 : (count - 1) * stride + width * components;
	CheckLength("a buffer", content.Size, start + length);
	const std::string bytes = content.File.empty() ? content.Text.substr(start, length)
	                                               : ReadPart(content.File, content.Start + start, length);

	const bool isSigned = type == Byte || type == Short, normalized = accessor.value("normalized", false);
	const auto largest = float((1 << (width * 8 - size_t(isSigned))) - 1);
	std::vector<float> values(count * components);
	for (size_t i = 0; i < values.size(); i++)
	{
		uint16_t bits = 0;
		std::memcpy(&bits, &bytes[i / components * stride + i % components * width], width);
		const float value = float(bits) > largest ? float(bits) - 2.0f * (largest + 1.0f) : float(bits);
		values[i] = normalized ? std::max(value / largest, -1.0f) : value;
	}
	return AddFloats(gltf, source, values, count, shape);
}

void SimplifyMeshes(Json& gltf, Source& source)
{
	std::map<size_t, size_t> converted;
	for (Json& mesh : gltf["meshes"])
	{
		auto& primitives = mesh.at("primitives").get_ref<Json::array_t&>();
		std::erase_if(primitives,
		              [](const Json& primitive) { return !GetMember(primitive, "attributes").contains("POSITION"); });
		mesh.erase("weights");
		for (Json& primitive : primitives)
		{
			primitive.erase("targets");
			for (auto& [name, index] : primitive["attributes"].get_ref<Json::object_t&>())
			{
				const Json accessor = gltf["accessors"].at(index.get<size_t>());
				if (accessor.at("componentType") == Float || name.starts_with("COLOR") || name.starts_with("JOINTS") ||
				    name.starts_with('_'))
					continue;
				if (!converted.contains(index))
					converted[index] = ConvertToFloats(gltf, source, accessor);
				index = converted[index];
			}
		}
	}
}

void SimplifyNodes(Json& gltf, Source& source)
{
	std::set<size_t> roots;
	for (Json& node : gltf["nodes"])
	{
		roots.insert(source.NodeNames.size());
		source.NodeNames.push_back(node.value("name", ""));
		node["name"] = std::to_string(source.NodeNames.size() - 1);
		for (const char* unused : {"camera", "weights", "extensions", "extras"})
			node.erase(unused);
	}
	for (const Json& node : gltf["nodes"])
		for (const Json& child : GetMember(node, "children"))
			roots.erase(child.get<size_t>());
	if (gltf["scenes"].empty())
		gltf["scene"] = Append(gltf["scenes"], {{"nodes", roots}});

	for (Json& skin : gltf["skins"])
	{
		const size_t joints = skin.at("joints").size();
		const std::vector identities(joints + 1, glm::mat4(1.0f));
		if (!skin.contains("inverseBindMatrices"))
			skin["inverseBindMatrices"] = AddFloats(gltf, source, {&identities[0][0].x, joints * 16}, joints, "MAT4");
		if (GetCount(gltf["accessors"].at(skin["inverseBindMatrices"].get<size_t>()), "count") < joints)
			throw Error("a skin has fewer matrices than joints");
	}
}

/// KHR_texture_transform may choose the UV set in its texture's place.
void HoistUVSets(Json& value)
{
	if (!value.is_object())
		return;
	if (const Json& set = GetMember(GetMember(GetMember(value, "extensions"), "KHR_texture_transform"), "texCoord");
	    !set.is_null())
		value["texCoord"] = set;
	for (Json& member : value)
		HoistUVSets(member);
}

}

void SimplifyGltf(Json& gltf, Source& source)
{
	gltf.erase("animations");
	SimplifyMeshes(gltf, source);
	SimplifyNodes(gltf, source);
	for (Json& material : gltf["materials"])
	{
		source.GltfMaterials.push_back(
		    {material.value("name", ""),
		     material.value("/extensions/KHR_materials_emissive_strength/emissiveStrength"_json_pointer, 1.0f)});
		material["name"] = std::to_string(source.GltfMaterials.size() - 1);
		HoistUVSets(material);
	}
	// Looking a list up has made it, if it was not there.
	std::erase_if(gltf.get_ref<Json::object_t&>(), [](const auto& member) { return member.second.is_null(); });
}

}
