#include "Engine/Core/Error.h"
#include "Engine/Models/Internal/Import.h"

#include <assimp/scene.h>

#include <bit>
#include <numeric>

namespace Engine::Import {
namespace {

glm::vec3 ToGlm(const aiVector3D& vector)
{
	return {vector.x, vector.y, vector.z};
}

glm::vec4 ToGlm(const aiColor4D& color)
{
	return {color.r, color.g, color.b, color.a};
}

glm::mat4 ToGlm(const aiMatrix4x4& m)
{
	return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

bool IsMirror(const glm::mat3& matrix)
{
	return glm::determinant(matrix) < 0.0f;
}

glm::vec3 UnitOrUp(const glm::vec3& vector)
{
	const glm::vec3 unit = glm::normalize(glm::dvec3(vector));
	return std::isfinite(unit.x) ? unit : glm::vec3(0.0f, 1.0f, 0.0f);
}

/// Each triangle gets corners of its own, with its own normal, as glTF asks.
void MakeFlatNormals(Mesh& mesh)
{
	const auto spread = [&](auto& values) {
		const auto shared = std::exchange(values, {});
		values.reserve(shared.empty() ? 0 : mesh.Indices.size());
		for (size_t i = 0; i < mesh.Indices.size() && !shared.empty(); i++)
			values.push_back(shared[mesh.Indices[i]]);
	};
	spread(mesh.Vertices);
	spread(mesh.Colors);
	spread(mesh.SecondUVs);
	std::iota(mesh.Indices.begin(), mesh.Indices.end(), 0u);
	for (size_t i = 0; i < mesh.Vertices.size(); i += 3)
	{
		MeshVertex &a = mesh.Vertices[i], &b = mesh.Vertices[i + 1], &c = mesh.Vertices[i + 2];
		a.Normal = b.Normal = c.Normal = UnitOrUp(glm::cross(b.Position - a.Position, c.Position - a.Position));
	}
}

glm::vec2 ReadUV(const aiMesh& source, const Mapping& mapping, size_t vertex)
{
	const aiVector3D* set = mapping.Set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? source.mTextureCoords[mapping.Set] : nullptr;
	if (!set)
		return {};
	const glm::mat3& matrix = mapping.Matrix;
	return glm::vec2(matrix[0]) * set[vertex].x + glm::vec2(matrix[1]) * set[vertex].y + glm::vec2(matrix[2]);
}

[[gnu::always_inline]] inline MeshVertex ReadVertex(const aiMesh& source, const Mapping& mapping, size_t vertex)
{
	const glm::vec3 position = ToGlm(source.mVertices[vertex]);
	if (!std::isfinite(position.x + position.y + position.z))
		throw Error("mesh '{}' has a position that is not finite", source.mName.C_Str());
	return {position, source.mNormals ? ToGlm(source.mNormals[vertex]) : glm::vec3(0.0f),
	        ReadUV(source, mapping, vertex)};
}

/// assimp gives each corner of an OBJ face a vertex. This joins the equal ones as it copies them.
void ReadObjVertices(const aiMesh& source, const Mapping& mapping, Mesh& mesh)
{
	using Bits = std::array<uint64_t, sizeof(MeshVertex) / sizeof(uint64_t)>;
	constexpr uint32_t none = UINT32_MAX;
	// A vertex is shared by faces that are close in the file, so a small table of recent ones finds nearly all.
	std::vector<uint32_t> recent(std::bit_ceil(std::clamp<size_t>(mesh.Indices.size(), 1 << 10, 1 << 16)), none);
	mesh.Vertices.reserve(mesh.Indices.size());
	for (size_t first = 0; first < mesh.Indices.size(); first += 3)
	{
		std::array<MeshVertex, 3> corners;
		for (size_t i = 0; i < 3; i++)
			corners[i] = ReadVertex(source, mapping, mesh.Indices[first + i]);
		// Some faces have no normals, or normals along or behind them, which no light would reach.
		auto& [a, b, c] = corners;
		if (const glm::vec3 face = glm::cross(b.Position - a.Position, c.Position - a.Position);
		    !(glm::dot(face, a.Normal + b.Normal + c.Normal) > 0.0f))
			a.Normal = b.Normal = c.Normal = UnitOrUp(face);

		for (size_t i = 0; i < 3; i++)
		{
			const auto bits = std::bit_cast<Bits>(corners[i]);
			const glm::vec4 color =
			    source.mColors[0] ? ToGlm(source.mColors[0][mesh.Indices[first + i]]) : glm::vec4(0.0f);
			uint32_t& known = recent[MixHash(MixHash(bits[0], bits[3] * 3), MixHash(bits[1], bits[2] * 5) << 1) &
			                         (recent.size() - 1)];
			if (known == none || std::bit_cast<Bits>(mesh.Vertices[known]) != bits ||
			    (source.mColors[0] && mesh.Colors[known] != color))
			{
				known = uint32_t(mesh.Vertices.size());
				mesh.Vertices.push_back(corners[i]);
				if (source.mColors[0])
					mesh.Colors.push_back(color);
			}
			mesh.Indices[first + i] = known;
		}
	}
	const bool areBytes = std::any_of(mesh.Colors.begin(), mesh.Colors.end(), [](const glm::vec4& color) {
		return std::max({color.r, color.g, color.b}) >= 2.0f;
	});
	for (glm::vec4& color : mesh.Colors)
		color = {ToLinear(color / (areBytes ? 255.0f : 1.0f)), 1.0f};
	mesh.Vertices.shrink_to_fit();
}

void ReadGltfVertices(const aiMesh& source, const Material& material, Mesh& mesh)
{
	const size_t count = source.mNumVertices;
	mesh.Vertices.reserve(count);
	for (size_t i = 0; i < count; i++)
		mesh.Vertices.push_back(ReadVertex(source, material.Main, i));
	for (size_t i = 0; i < count && source.mColors[0]; i++)
		mesh.Colors.push_back(ToGlm(source.mColors[0][i]));
	// assimp gives colours without alpha an alpha of 0.
	if (std::all_of(mesh.Colors.begin(), mesh.Colors.end(), [](const glm::vec4& color) { return color.a == 0.0f; }))
		for (glm::vec4& color : mesh.Colors)
			color.a = 1.0f;
	if (material.Maps[OcclusionSlot] && material.Occlusion != material.Main)
		for (size_t i = 0; i < count; i++)
			mesh.SecondUVs.push_back(ReadUV(source, material.Occlusion, i));
	if (material.Maps[NormalSlot] && source.mNormals && source.mTangents && source.mBitangents)
		for (size_t i = 0; i < count; i++)
		{
			const glm::vec3 tangent = ToGlm(source.mTangents[i]);
			const bool mirrored =
			    glm::dot(glm::cross(mesh.Vertices[i].Normal, tangent), ToGlm(source.mBitangents[i])) < 0.0f;
			mesh.Tangents.emplace_back(tangent, mirrored ? -1.0f : 1.0f);
		}
}

class GeometryReader
{
public:
	GeometryReader(const aiScene& scene, const Source& source, ModelData& model)
	    : m_Scene(scene), m_Source(source), m_Model(model)
	{
	}

	void Read(Progress& progress)
	{
		m_Model.Nodes.push_back({m_Model.Path.stem().string()});
		AddNode(*m_Scene.mRootNode, 0, glm::mat4(1.0f));
		for (unsigned i = 0; i < m_Scene.mNumMeshes; i++)
		{
			progress.Reach(glm::mix(ImagesDecoded, MeshesMade, float(i) / float(m_Scene.mNumMeshes)));
			m_Model.Meshes.push_back(ReadMesh(*m_Scene.mMeshes[i]));
		}
		std::erase_if(m_Model.Parts,
		              [&](const Part& part) { return m_Model.Meshes.at(part.MeshIndex).Indices.empty(); });
		if (m_Model.Parts.empty())
			throw Error("it has no triangles");
		DropEmptyBranches();
	}

private:
	std::string GetName(const aiString& name) const
	{
		const std::string* original = FindNumbered(m_Source.NodeNames, name.C_Str());
		return original ? *original : name.C_Str();
	}

	uint32_t AppendNode(const aiNode& node, uint32_t parent, const glm::mat4& local)
	{
		if (m_Model.Nodes.size() > Model::MostNodes)
			throw Error("it has more than the limit of {} nodes. Simplify or split it.", Model::MostNodes);
		m_Model.Nodes.push_back({GetName(node.mName), Transform::FromMatrix(local), parent});
		return uint32_t(m_Model.Nodes.size() - 1);
	}

	void AddNode(const aiNode& node, uint32_t parent, const glm::mat4& parentWorld)
	{
		const glm::mat4 local = ToGlm(node.mTransformation), world = parentWorld * local;
		if (!std::isfinite(glm::dot(world * glm::vec4(1.0f), glm::vec4(1.0f))))
			throw Error("the transform of node '{}' is not finite", GetName(node.mName));
		const bool onlyGroups = &node == m_Scene.mRootNode && local == glm::mat4(1.0f);
		const uint32_t index = onlyGroups ? parent : AppendNode(node, parent, local);
		m_Joints[node.mName.C_Str()] = world;

		std::optional<uint32_t> posed;
		for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
		{
			// Joints alone place a skinned mesh, so it hangs from the root.
			const bool skinned = mesh < m_Scene.mNumMeshes && m_Scene.mMeshes[mesh]->mNumBones > 0;
			if (skinned && !posed)
				posed = AppendNode(node, 0, glm::mat4(1.0f));
			m_Model.Parts.push_back(skinned ? Part{mesh, *posed, glm::mat4(1.0f)} : Part{mesh, index, world});
		}
		for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
			AddNode(*child, index, world);
	}

	/// Joints, cameras and lights would only crowd the hierarchy.
	void DropEmptyBranches()
	{
		std::vector<ModelNode>& nodes = m_Model.Nodes;
		std::vector<bool> needed(nodes.size());
		for (const Part& part : m_Model.Parts)
			for (uint32_t node = part.Node; !needed[node]; node = nodes[node].Parent)
				needed[node] = true;
		std::vector<uint32_t> newIndex(nodes.size());
		std::vector<ModelNode> kept;
		for (size_t i = 0; i < nodes.size(); i++)
			if (needed[i])
			{
				newIndex[i] = uint32_t(kept.size());
				kept.push_back({std::move(nodes[i].Name), nodes[i].Local, newIndex[nodes[i].Parent]});
			}
		nodes = std::move(kept);
		for (Part& part : m_Model.Parts)
			part.Node = newIndex[part.Node];
	}

	static void ReadTriangles(const aiMesh& source, Mesh& mesh)
	{
		mesh.Indices.reserve(size_t(source.mNumFaces) * 3);
		for (const aiFace& face : std::span(source.mFaces, source.mNumFaces))
			for (unsigned i = 0; i < 3 && face.mNumIndices == 3; i++)
			{
				if (face.mIndices[i] >= source.mNumVertices)
					throw Error("mesh '{}' uses index {}, but has only {} vertices", mesh.Name, face.mIndices[i],
					            source.mNumVertices);
				mesh.Indices.push_back(face.mIndices[i]);
			}
	}

	/// Moves the vertices to where the joints, as the file leaves them, put them.
	void Pose(const aiMesh& source, Mesh& mesh) const
	{
		std::vector<glm::mat4> blends(mesh.Vertices.size(), glm::mat4(0.0f));
		for (const aiBone* bone : std::span(source.mBones, source.mNumBones))
		{
			const auto joint = m_Joints.find(bone->mName.C_Str());
			const glm::mat4 matrix =
			    joint == m_Joints.end() ? glm::mat4(1.0f) : joint->second * ToGlm(bone->mOffsetMatrix);
			for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
				if (weight.mVertexId < blends.size())
					blends[weight.mVertexId] += matrix * weight.mWeight;
		}
		for (size_t i = 0; i < blends.size(); i++)
		{
			if (!(blends[i][3].w > 0.0f))
				continue;
			const glm::mat4 matrix = blends[i] / blends[i][3].w;
			MeshVertex& vertex = mesh.Vertices[i];
			vertex.Position = matrix * glm::vec4(vertex.Position, 1.0f);
			vertex.Normal = UnitOrUp(vertex.Normal * glm::inverse(glm::mat3(matrix)));
			if (!mesh.Tangents.empty())
				mesh.Tangents[i] = {glm::mat3(matrix) * glm::vec3(mesh.Tangents[i]),
				                    mesh.Tangents[i].w * (IsMirror(matrix) ? -1.0f : 1.0f)};
		}
		for (size_t i = 0; i < mesh.Indices.size(); i += 3)
			if (IsMirror(blends[mesh.Indices[i]]))
				std::swap(mesh.Indices[i + 1], mesh.Indices[i + 2]);
	}

	Mesh ReadMesh(const aiMesh& source)
	{
		if ((m_Triangles += source.mNumFaces) > Model::MostTriangles)
			throw Error("it has more than the limit of {} triangles. Simplify or split it.", Model::MostTriangles);
		Mesh mesh{.Name = source.mName.C_Str(), .MaterialIndex = source.mMaterialIndex};
		if (!source.mVertices || !source.mFaces)
			return mesh;
		ReadTriangles(source, mesh);
		Material& material = m_Model.Materials.at(mesh.MaterialIndex);
		if (!m_Source.IsGltf)
		{
			ReadObjVertices(source, material.Main, mesh);
			if (material.IsDefault && !mesh.Colors.empty())
				material.Values.BaseColor = glm::vec4(1.0f);
			return mesh;
		}
		ReadGltfVertices(source, material, mesh);
		if (source.mNumBones > 0)
			Pose(source, mesh);
		if (!source.mNormals)
			MakeFlatNormals(mesh);

		return mesh;
	}

	const aiScene& m_Scene;
	const Source& m_Source;
	ModelData& m_Model;
	/// Each node's place in the model, by its name.
	StringMap<glm::mat4> m_Joints;
	uint64_t m_Triangles = 0;
};

}

void ReadGeometry(const aiScene& scene, const Source& source, ModelData& model, Progress& progress)
{
	if (!scene.mRootNode)
		throw Error("it has no scene");
	GeometryReader(scene, source, model).Read(progress);
}

}
