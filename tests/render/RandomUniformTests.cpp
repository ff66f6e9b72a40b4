// Any declarations of uniforms work, whichever of them are read and whichever change.
#include "support/Support.h"

#include <deque>

namespace {

/// A shader with random uniforms, which draws a checksum of those that it reads, and the same checksum on the CPU.
class RandomUniforms
{
public:
	explicit RandomUniforms(uint32_t seed) : m_Random(seed)
	{
		for (uint32_t count = m_Random.Below(4); count > 0; count--)
			AddStruct();
		for (uint32_t i = 0, count = 2 + m_Random.Below(10); i < count; i++)
			AddUniform(fmt::format("u{}", i));

		const auto describe = [&](const Stage& stage) {
			return fmt::format("{}{}uniform int u_Zero; uint Sum(uint sum) {{\n{}return sum; }}\n", m_Structs,
			                   stage.Declarations, stage.Reads);
		};
		Vertex = describe(m_Stages[0]) + "in vec3 p; uniform mat4 u_Transform; flat out uint v_Sum; void main() { "
		                                 "v_Sum = Sum(1u); gl_Position = u_Transform * vec4(p, 1); }";
		Fragment = describe(m_Stages[1]) + "flat in uint v_Sum; out vec4 color; void main() { color = vec4(vec3("
		                                   "uvec3(Sum(v_Sum)) >> uvec3(0, 8, 16) & 255u) / 255.0, 1); }";
	}

	/// Picks the values that Change may change.
	void PickChanging()
	{
		const uint32_t rarity = 1 + m_Random.Below(6);
		for (Value& value : m_Values)
			value.Changes = m_Random.Below(rarity) == 0;
	}

	void Change(Shader& shader)
	{
		for (Value& value : m_Values)
			if (value.Changes && m_Random.Below(3) == 0)
				Set(shader, value);
	}

	Pixel Expect() const
	{
		uint32_t sum = 1;
		for (const Stage& stage : m_Stages)
			for (const auto& [value, part] : stage.Terms)
				sum = sum * 31 + uint32_t(m_Values[value].Parts[part]);
		return {sum & 255, sum >> 8 & 255, sum >> 16 & 255, 255};
	}

	std::string Vertex, Fragment;

private:
	struct Type;

	struct Variable
	{
		std::string Name;
		const Type* Of;
		/// 0 if it is not an array.
		uint32_t Length;

		std::string Declare() const
		{
			return fmt::format("{} {}{};", Of->Name, Name, Length > 0 ? fmt::format("[{}]", Length) : "");
		}
	};

	struct Type
	{
		std::string Name;
		/// f, i, u or b. A sampler, which only takes up room, is s.
		char Kind = 'f';
		int Rows = 1, Columns = 1;
		std::vector<Variable> Members;
		bool HoldsSampler = false;
	};

	/// What one call of a setter sets.
	struct Value
	{
		std::string Name;
		const Type* Of;
		std::array<int, 16> Parts{};
		bool Changes = false;
	};

	struct Stage
	{
		std::string Declarations, Reads;
		/// The value and part of each term of the checksum.
		std::vector<std::pair<size_t, size_t>> Terms;
	};

	Variable MakeVariable(std::string name)
	{
		const size_t index = m_Types.size() > m_BuiltIn && m_Random.Below(3) == 0
		                         ? m_BuiltIn + m_Random.Below(m_Types.size() - m_BuiltIn)
		                         : m_Random.Below(m_BuiltIn);
		const Type& type = m_Types[index];
		const uint32_t longest = type.Members.empty() && !type.HoldsSampler && m_Random.Below(8) == 0 ? 12 : 3;
		return {std::move(name), &type, m_Random.Below(4) == 0 ? 1 + m_Random.Below(longest) : 0};
	}

	void AddStruct()
	{
		Type type{fmt::format("S{}", m_Types.size())};
		m_Structs += fmt::format("struct {} {{", type.Name);
		for (uint32_t i = 0, count = 1 + m_Random.Below(4); i < count; i++)
		{
			m_Structs += type.Members.emplace_back(MakeVariable(fmt::format("m{}", i))).Declare();
			type.HoldsSampler |= type.Members.back().Of->HoldsSampler;
		}
		m_Structs += "};\n";
		m_Types.push_back(std::move(type));
	}

	void AddUniform(const std::string& name)
	{
		const Variable uniform = MakeVariable(name);
		const size_t first = m_Values.size();
		ListValues(uniform, name);
		const uint32_t stages = 1 + m_Random.Below(3);
		for (uint32_t i = 0; i < 2; i++)
		{
			if ((stages >> i & 1) == 0)
				continue;
			Stage& stage = m_Stages[i];
			stage.Declarations += fmt::format("uniform {}\n", uniform.Declare());
			if (m_Random.Below(4) == 0)
				continue;
			// Reading a copy makes the compiler load the uniform whole.
			const bool copies = !uniform.Of->HoldsSampler && m_Random.Below(4) == 0;
			if (copies)
			{
				const std::string copy = Variable{name + "_", uniform.Of, uniform.Length}.Declare();
				stage.Reads += fmt::format("{} {}_ = {};\n", copy, name, name);
			}
			for (size_t value = first; value < m_Values.size(); value++)
				if (m_Random.Below(4) != 0)
					AddRead(stage, value, name + (copies ? "_" : "") + m_Values[value].Name.substr(name.size()));
		}
	}

	void ListValues(const Variable& variable, const std::string& name)
	{
		for (uint32_t i = 0; i < std::max(variable.Length, 1u); i++)
		{
			const std::string element = variable.Length > 0 ? fmt::format("{}[{}]", name, i) : name;
			if (variable.Of->Members.empty() && variable.Of->Kind != 's')
				m_Values.push_back({element, variable.Of});
			for (const Variable& member : variable.Of->Members)
				ListValues(member, element + "." + member.Name);
		}
	}

	void AddRead(Stage& stage, size_t value, std::string place)
	{
		const Type& type = *m_Values[value].Of;
		const uint32_t column = m_Random.Below(size_t(type.Columns)), row = m_Random.Below(size_t(type.Rows));
		place += type.Columns > 1 ? fmt::format("[{}]", column) : "";
		place += type.Rows > 1 ? fmt::format("[{}]", row) : "";
		std::string read;
		for (const char character : place)
			read += character == ']' && m_Random.Below(6) == 0 ? std::string(" + u_Zero]") : std::string(1, character);
		stage.Reads += fmt::format("sum = sum * 31u + uint(int({}));\n", read);
		stage.Terms.emplace_back(value, column * 4 + row);
	}

	void Set(Shader& shader, Value& value)
	{
		const char kind = value.Of->Kind;
		glm::mat4 floats;
		for (int i = 0; i < 16; i++)
		{
			const int part = int(m_Random.Below(kind == 'b' ? 2 : 200)) - (kind == 'f' || kind == 'i' ? 100 : 0);
			floats[i / 4][i % 4] = float(value.Parts[size_t(i)] = part);
		}
		const glm::vec4 vector = floats[0];
		const std::string& name = value.Name;
		switch (value.Of->Columns > 1 ? 20 + value.Of->Columns : (kind == 'f' ? 10 : 0) + value.Of->Rows)
		{
		case 1: shader.SetInt(name, int(vector.x)); break;
		case 2: shader.SetInt2(name, vector); break;
		case 3: shader.SetInt3(name, vector); break;
		case 4: shader.SetInt4(name, vector); break;
		case 11: shader.SetFloat(name, vector.x); break;
		case 12: shader.SetFloat2(name, vector); break;
		case 13: shader.SetFloat3(name, vector); break;
		case 14: shader.SetFloat4(name, vector); break;
		case 22: shader.SetMat2(name, floats); break;
		case 23: shader.SetMat3(name, floats); break;
		default: shader.SetMat4(name, floats);
		}
	}

	Random m_Random;
	// clang-format off
	std::deque<Type> m_Types = {
	    {"float"}, {"float"}, {"float"}, {"int", 'i'}, {"uint", 'u'}, {"bool", 'b'}, {"vec2", 'f', 2}, {"vec3", 'f', 3},
	    {"vec3", 'f', 3}, {"vec4", 'f', 4}, {"ivec2", 'i', 2}, {"uvec3", 'u', 3}, {"ivec4", 'i', 4}, {"bvec2", 'b', 2},
	    {"mat2", 'f', 2, 2}, {"mat3", 'f', 3, 3}, {"mat4", 'f', 4, 4}, {"sampler2D", 's', 1, 1, {}, true}};
	// clang-format on
	size_t m_BuiltIn = m_Types.size();
	std::string m_Structs;
	std::array<Stage, 2> m_Stages;
	std::vector<Value> m_Values;
};

}

using RandomDeclarations = BackendTest;
ON_BOTH_BACKENDS(RandomDeclarations);

TEST_P(RandomDeclarations, DrawTheValuesThatWereSet)
{
	constexpr uint32_t side = 16;
	Start(side, side);
	// --gtest_random_seed=N tries other shaders.
	const auto first = uint32_t(GTEST_FLAG_GET(random_seed)) * 100 + uint32_t(GetParam()) * 50;
	for (uint32_t seed = first; seed < first + 20; seed++)
	{
		RandomUniforms uniforms(seed);
		SCOPED_TRACE(fmt::format("seed {}\n{}\n\n{}", seed, uniforms.Vertex, uniforms.Fragment));
		const Ref<Shader> shader = Shader::Create("random", uniforms.Vertex, uniforms.Fragment);
		ASSERT_THAT(Errors.Take(), IsEmpty());
		// Some values stop changing and others start, which takes them in and out of the objects' records.
		for (int frame = 0; frame < 7; frame++)
		{
			if (frame % 3 == 0)
				uniforms.PickChanging();
			Renderer::SetMerging(frame != 6);
			Image expected{side, side, {}};
			const Image image = Render([&] {
				for (uint32_t i = 0; i < side * side; i++)
				{
					uniforms.Change(*shader);
					expected.Pixels.push_back(uniforms.Expect());
					const glm::vec2 middle =
					    (glm::vec2(i % side, side - 1 - i / side) + 0.5f) * 2.0f / float(side) - 1.0f;
					Renderer::Submit(shader, Quad, Translate({middle, 0.0f}) * Scale(2.0f / side));
				}
			});
			ASSERT_EQ(CountDifferences(image, expected), 0u) << "frame " << frame;
		}
	}
}
