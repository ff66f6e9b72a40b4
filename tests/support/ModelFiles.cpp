#include "support/ModelFiles.h"

#include <spdlog/fmt/fmt.h>

size_t GltfWriter::Add(const char* list, nlohmann::json item)
{
	Json[list].push_back(std::move(item));
	return Json[list].size() - 1;
}

size_t GltfWriter::AddView(std::string_view bytes)
{
	const size_t view =
	    Add("bufferViews", {{"buffer", 0}, {"byteOffset", m_Binary.size()}, {"byteLength", bytes.size()}});
	m_Binary.append(bytes).resize(Engine::AlignUp<size_t>(m_Binary.size(), 4));
	Json["buffers"][0]["byteLength"] = m_Binary.size();
	return view;
}

nlohmann::json GltfWriter::MakePrimitive(const Engine::MeshData& mesh)
{
	std::vector<glm::vec3> positions, normals;
	std::vector<glm::vec2> uvs;
	for (const Engine::MeshVertex& vertex : mesh.Vertices)
	{
		positions.push_back(vertex.Position);
		normals.push_back(vertex.Normal);
		uvs.emplace_back(vertex.TexCoord.x, 1.0f - vertex.TexCoord.y);
	}
	return {{"indices", AddAccessor(mesh.Indices, "SCALAR", UnsignedInt)},
	        {"attributes",
	         {{"POSITION", AddAccessor(positions, "VEC3")},
	          {"NORMAL", AddAccessor(normals, "VEC3")},
	          {"TEXCOORD_0", AddAccessor(uvs, "VEC2")}}}};
}

size_t GltfWriter::AddObject(nlohmann::json primitive, nlohmann::json node)
{
	node["mesh"] = Add("meshes", {{"primitives", nlohmann::json::array({std::move(primitive)})}});
	const size_t index = Add("nodes", std::move(node));
	Json["scenes"][0]["nodes"].push_back(index);
	return index;
}

std::string GltfWriter::ToGlb() const
{
	const auto word = [](size_t value) {
		const auto bits = uint32_t(value);
		return std::string(reinterpret_cast<const char*>(&bits), sizeof bits);
	};
	std::string text = Json.dump();
	text.resize(Engine::AlignUp<size_t>(text.size(), 4), ' ');
	const std::string chunks =
	    word(text.size()) + "JSON" + text + word(m_Binary.size()) + std::string("BIN\0", 4) + m_Binary;
	return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string GltfWriter::ToGltf(const std::string& binaryUri) const
{
	nlohmann::json json = Json;
	json["buffers"][0]["uri"] = binaryUri;
	return json.dump(1);
}

std::string ToObj(const Engine::MeshData& mesh)
{
	std::string text;
	for (const auto& [position, normal, uv] : mesh.Vertices)
		text += fmt::format("v {:.6f} {:.6f} {:.6f}\nvn {:.4f} {:.4f} {:.4f}\nvt {:.6f} {:.6f}\n", position.x,
		                    position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y);
	for (size_t i = 0; i < mesh.Indices.size(); i += 3)
		text += fmt::format("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", mesh.Indices[i] + 1, mesh.Indices[i + 1] + 1,
		                    mesh.Indices[i + 2] + 1);
	return text;
}
