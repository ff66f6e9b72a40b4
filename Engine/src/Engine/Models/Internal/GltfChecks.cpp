#include "Engine/Core/Error.h"
#include "Engine/Models/Internal/Gltf.h"
#include "Engine/Models/Model.h"

namespace Engine::Import {

const Json& GetMember(const Json& object, const char* name)
{
	static const Json nothing;
	return object.contains(name) ? object[name] : nothing;
}

/// Large enough to be over any limit, and small enough to add up.
uintmax_t GetCount(const Json& object, const char* name)
{
	return uintmax_t(std::clamp(object.value(name, 0.0), 0.0, 1e12));
}

namespace {

void CheckExtensions(const Json& gltf)
{
	for (const Json& required : GetMember(gltf, "extensionsRequired"))
		if (const auto name = required.get<std::string>();
		    !name.starts_with("KHR_materials_") && name != "KHR_texture_transform" && name != "KHR_lights_punctual" &&
		    name != "KHR_mesh_quantization" && name != "KHR_draco_mesh_compression")
			throw Error("it needs the extension {}, which is not supported. Export it without that.", name);
}

void CheckCounts(const Json& gltf)
{
	const Json& accessors = GetMember(gltf, "accessors");
	const auto count = [&](const Json& index) { return GetCount(accessors.at(index.get<size_t>()), "count"); };
	uintmax_t vertices = 0, corners = 0, values = 0;
	for (const Json& mesh : GetMember(gltf, "meshes"))
		for (const Json& primitive : GetMember(mesh, "primitives"))
		{
			const Json& position = GetMember(primitive.at("attributes"), "POSITION");
			if (position.is_null())
				continue;
			constexpr int triangleList = 4;
			vertices += count(position);
			corners += count(primitive.value("indices", position)) *
			           (primitive.value("mode", triangleList) > triangleList ? 3 : 1);
			values += count(position) * primitive["attributes"].size();
			for (const Json& attribute : primitive["attributes"])
				if (count(attribute) != count(position))
					throw Error("a mesh has {} positions, but {} values of another attribute", count(position),
					            count(attribute));
		}
	CheckLimit("vertices", vertices, Model::MostTriangles);
	CheckLimit("triangles", corners / 3, Model::MostTriangles);
	for (const Json& accessor : accessors)
		if (!accessor.contains("bufferView"))
			values += GetCount(accessor, "count");
	CheckLimit("attribute values", values, Model::MostTriangles * 10);
}

void CheckAccessors(const Json& gltf)
{
	const auto checkFits = [&](const Json& user, uintmax_t count, uintmax_t bytesEach) {
		const Json& view = gltf.at("bufferViews").at(user.at("bufferView").get<size_t>());
		if (GetCount(user, "byteOffset") + count * bytesEach > GetCount(view, "byteLength"))
			throw Error("an accessor claims {} values, which its buffer view cannot hold", count);
	};
	const auto getComponentBytes = [](const Json& user) -> uintmax_t {
		const int type = user.at("componentType");
		return type < Short ? 1 : type <= UnsignedShort ? 2 : 4;
	};
	for (const Json& accessor : GetMember(gltf, "accessors"))
	{
		const std::string shape = accessor.at("type"); // SCALAR, VECn or MATn.
		const uintmax_t side = shape.size() == 4 ? uintmax_t(shape[3] & 7) : 1;
		const uintmax_t bytes = getComponentBytes(accessor) * side * (shape.starts_with("MAT") ? side : 1);
		if (accessor.contains("bufferView"))
			checkFits(accessor, GetCount(accessor, "count"), bytes);
		if (const Json& sparse = GetMember(accessor, "sparse"); !sparse.is_null())
		{
			checkFits(sparse.at("indices"), GetCount(sparse, "count"), getComponentBytes(sparse.at("indices")));
			checkFits(sparse.at("values"), GetCount(sparse, "count"), bytes);
		}
	}
}

void CheckNodes(const Json& gltf)
{
	const Json& nodes = GetMember(gltf, "nodes");
	CheckLimit("nodes", nodes.size(), Model::MostNodes);
	constexpr size_t none = SIZE_MAX;
	std::vector<size_t> parents(nodes.size(), none);
	for (size_t node = 0; node < nodes.size(); node++)
		for (const Json& child : GetMember(nodes.at(node), "children"))
			if (const auto index = child.get<size_t>();
			    index >= nodes.size() || std::exchange(parents[index], node) != none)
				throw Error("node {} does not exist, or has two parents", index);
	for (size_t node = 0; node < nodes.size(); node++)
		for (size_t above = node, depth = 0; above != none; above = parents[above])
			if (++depth > Model::MostDepth)
				throw Error("its nodes form a cycle, or nest more than {} deep", Model::MostDepth);
}

}

void CheckGltf(const Json& gltf)
{
	if (!gltf.value("/asset/version"_json_pointer, "").starts_with('2'))
		throw Error("it is not glTF 2");
	CheckExtensions(gltf);
	CheckCounts(gltf);
	CheckAccessors(gltf);
	CheckNodes(gltf);
}

}
