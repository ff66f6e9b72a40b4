#include "fuzz/ShaderWriter.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <deque>
#include <utility>
#include <vector>

namespace Fuzz {

namespace {

struct GlslType;

struct GlslVariable
{
	std::string Name;
	const GlslType* Type;
	std::vector<size_t> Lengths;
};

struct GlslType
{
	std::string Name;
	size_t Rows = 1, Columns = 1;
	bool IsInteger = false, HasBool = false, HasSampler = false;
	std::vector<GlslVariable> Members;
};

/// Each stage adds up parts of its variables into `sum`, by way of branches, loops and calls.
class ShaderWriter
{
public:
	explicit ShaderWriter(Choices& choices) : m_Choose(choices) {}

	WrittenShader Write()
	{
		DeclareStructs();
		DeclareUniforms();
		DeclareInputs();
		DeclareVaryings();
		DeclareOutputs();
		WrittenShader shader;
		shader.MovesVertices = PlaceVertex();
		shader.Vertex = WriteStage(m_Vertex, {"float(gl_VertexID)", "float(gl_InstanceID)", "a_Position.x"}, "return;");
		shader.Fragment = WriteStage(
		    m_Fragment, {"gl_FragCoord.y", "float(gl_FrontFacing)", "gl_PointCoord.y", "float(gl_PrimitiveID)"},
		    "discard;");
		return shader;
	}

private:
	struct Stage
	{
		std::string Declarations, Ending;
		std::vector<GlslVariable> Readable;
	};

	template<typename Test>
	GlslVariable MakeVariable(size_t mostDimensions, const Test& suits)
	{
		std::vector<const GlslType*> types;
		for (const GlslType& type : m_Types)
			if (suits(type))
				types.push_back(&type);
		GlslVariable variable{fmt::format("n{}", m_Names++), m_Choose.Among(types)};
		while (variable.Lengths.size() < mostDimensions && m_Choose.Below(3) == 1)
			variable.Lengths.push_back(1 + m_Choose.Below(3));
		return variable;
	}

	static bool IsAny(const GlslType&) { return true; }
	static bool IsData(const GlslType& type) { return !type.HasSampler; }
	static bool IsNumber(const GlslType& type) { return !type.HasSampler && !type.HasBool && type.Members.empty(); }

	static std::string Brackets(const std::vector<size_t>& lengths)
	{
		return lengths.empty() ? "" : fmt::format("[{}]", fmt::join(lengths, "]["));
	}

	static std::string Declare(const GlslVariable& variable)
	{
		return fmt::format("{} {}{}", variable.Type->Name, variable.Name, Brackets(variable.Lengths));
	}

	/// A whole value, made of one number.
	static std::string Construct(const GlslType& type, const std::vector<size_t>& lengths, const std::string& number)
	{
		std::vector<std::string> parts;
		if (!lengths.empty())
			parts.assign(lengths[0], Construct(type, {lengths.begin() + 1, lengths.end()}, number));
		else
			for (const GlslVariable& member : type.Members)
				parts.push_back(Construct(*member.Type, member.Lengths, number));
		return fmt::format("{}{}({})", type.Name, Brackets(lengths),
		                   parts.empty() ? number : fmt::format("{}", fmt::join(parts, ", ")));
	}

	std::string Index(size_t length)
	{
		return fmt::format("[{}]", m_Choose.Among(std::array<std::string, 4>{std::to_string(length - 1), "0",
		                                                                     "int(sum)", "uint(sum)"}));
	}

	/// A float that depends on some part of a value.
	std::string Read(std::string value, const GlslType& type, const std::vector<size_t>& lengths)
	{
		for (const size_t length : lengths)
			value += Index(length);
		if (!type.Members.empty() && (type.HasSampler || m_Choose.Flip()))
		{
			const GlslVariable member = m_Choose.Among(type.Members);
			return Read(value + "." + member.Name, *member.Type, member.Lengths);
		}
		if (!type.Members.empty())
			return fmt::format("Take({})", value);
		if (type.HasSampler)
			return fmt::format(fmt::runtime(m_Choose.Among(std::array{"float(texture({0}, vec{1}(sum)).x)",
			                                                          "float(textureSize({0}, 0).x)", "Take({0})"})),
			                   value, type.Rows);
		if (type.Columns > 1 && m_Choose.Flip())
			return fmt::format("({0} * transpose({0}) * vec{1}(sum)).x", value, type.Rows);
		for (const size_t length : {type.Columns, type.Rows})
			value += length > 1 ? Index(length) : "";
		return fmt::format("float({})", value);
	}

	std::string Read(const GlslVariable& variable) { return Read(variable.Name, *variable.Type, variable.Lengths); }

	void DeclareStructs()
	{
		for (const GlslType& type : m_Types)
			if (type.HasSampler)
				m_Common +=
				    fmt::format("float Take({} s) {{ return float(texture(s, vec{}(0)).x); }}\n", type.Name, type.Rows);
		for (size_t count = m_Choose.Below(4); count > 0; count--)
		{
			GlslType type{fmt::format("S{}", count)};
			m_Common += "struct " + type.Name + " { ";
			for (size_t members = 1 + m_Choose.Below(3); members > 0; members--)
			{
				const GlslVariable& member = type.Members.emplace_back(MakeVariable(1, IsAny));
				type.HasSampler |= member.Type->HasSampler;
				type.HasBool |= member.Type->HasBool;
				m_Common += Declare(member) + "; ";
			}
			m_Common += "};\n";
			if (const GlslVariable& last = type.Members.back(); !type.HasSampler)
				m_Common += fmt::format("float Take({} s) {{ float sum = 0.0; return {}; }}\n", type.Name,
				                        Read("s." + last.Name, *last.Type, last.Lengths));
			m_Types.push_back(type);
		}
	}

	void DeclareUniforms()
	{
		for (size_t count = m_Choose.Below(7); count > 0; count--)
		{
			const size_t kind = m_Choose.Below(5);
			std::vector<GlslVariable> variables = {kind == 0 ? MakeVariable(2, IsAny) : MakeVariable(2, IsData)};
			std::string text = "uniform " + Declare(variables[0]);
			if (kind == 1)
				text += " = " + Construct(*variables[0].Type, variables[0].Lengths, "1");
			if (kind >= 3)
			{
				variables.push_back(MakeVariable(1, IsData));
				const bool pushed = kind == 4 && !std::exchange(m_HasPushConstants, true);
				const std::string instance = m_Choose.Flip() ? fmt::format("b{}", count) : "";
				text = fmt::format("layout({}{}) uniform B{} {{ {}; {}; }} {}", pushed ? "push_constant" : "std140",
				                   m_Choose.Flip() ? ", row_major" : "", count, Declare(variables[0]),
				                   Declare(variables[1]), instance);
				for (GlslVariable& variable : variables)
					variable.Name.insert(0, instance.empty() ? "" : instance + ".");
			}
			const size_t leftOut = m_Choose.Below(3);
			for (Stage* stage : {leftOut == 1 ? nullptr : &m_Vertex, leftOut == 2 ? nullptr : &m_Fragment})
				if (stage)
				{
					stage->Declarations += text + ";\n";
					stage->Readable.insert(stage->Readable.end(), variables.begin(), variables.end());
				}
		}
	}

	void DeclareInputs()
	{
		m_Vertex.Declarations +=
		    m_Choose.Flip() ? "layout(location = 2) in vec3 a_Position;\n" : "in vec3 a_Position;\n";
		for (size_t count = m_Choose.Below(3); count > 0; count--)
			m_Vertex.Declarations += "in " + Declare(m_Vertex.Readable.emplace_back(MakeVariable(1, IsNumber))) + ";\n";
	}

	void DeclareVaryings()
	{
		for (size_t count = m_Choose.Below(4); count > 0; count--)
		{
			GlslVariable variable = MakeVariable(1, IsNumber);
			const std::string flat = variable.Type->IsInteger || m_Choose.Flip() ? "flat " : "",
			                  place = m_Choose.Flip() ? fmt::format("layout(location = {}) ", count * 12 + 40) : "";
			const bool inBlock = m_Choose.Below(4) == 1;
			const auto declare = [&](const char* direction) {
				return inBlock ? fmt::format("{}{} V{} {{ {}{}; }} v{};\n", place, direction, count, flat,
				                             Declare(variable), count)
				               : fmt::format("{}{}{} {};\n", place, flat, direction, Declare(variable));
			};
			m_Vertex.Declarations += declare("out");
			const bool read = m_Choose.Below(4) != 1;
			m_Fragment.Declarations += read ? declare("in") : "";
			variable.Name.insert(0, inBlock ? fmt::format("v{}.", count) : "");
			m_Vertex.Ending +=
			    fmt::format("{} = {};\n", variable.Name, Construct(*variable.Type, variable.Lengths, "sum"));
			if (read)
				m_Fragment.Readable.push_back(variable);
		}
	}

	void DeclareOutputs()
	{
		for (size_t count = m_Choose.Below(3); count > 0; count--)
		{
			const GlslVariable output =
			    MakeVariable(1, [](const GlslType& type) { return IsNumber(type) && type.Columns == 1; });
			m_Fragment.Declarations += "out " + Declare(output) + ";\n";
			m_Fragment.Ending += fmt::format("{} = {};\n", output.Name, Construct(*output.Type, output.Lengths, "sum"));
		}
		m_Fragment.Ending += m_Choose.Flip() ? "gl_FragDepth = sum;\n" : "";
	}

	bool PlaceVertex()
	{
		constexpr size_t firstThatMoves = 3;
		constexpr std::array ways = {
		    "gl_Position = u_ViewProjection * u_Transform * p;",
		    "vec4 world = u_Transform * p; gl_Position = u_ViewProjection * vec4(world.xyz, 1.0);",
		    "mat4 both = u_ViewProjection * u_Transform; gl_Position = both * p; gl_PointSize = gl_ClipDistance[1] = "
		    "sum;",
		    "p.y += sum; gl_Position = u_ViewProjection * u_Transform * p;",
		    "gl_Position = u_ViewProjection * u_Transform * p; if (sum > 0.0) gl_Position[int(sum)] = 0.0;",
		    "gl_Position = u_ViewProjection * u_Transform * p; Nudge(gl_Position);",
		    "modf(vec4(sum), p); gl_Position = u_ViewProjection * u_Transform * p;",
		    "gl_Position = u_Transform * u_ViewProjection * p.yxzw;"};
		const size_t way = m_Choose.Below(ways.size());
		m_Vertex.Declarations += "uniform mat4 u_ViewProjection, u_Transform;\nvoid Nudge(inout vec4 v) { v.x++; }\n";
		m_Vertex.Ending += fmt::format("vec4 p = vec4(a_Position, 1.0); {}\n", ways.at(way));
		return way >= firstThatMoves;
	}

	std::string WriteStatements(const Stage& stage, const std::vector<std::string>& builtIns, const char* exit,
	                            int depth)
	{
		constexpr std::array forms = {"sum += {0};",
		                              "sum = {0} > 0.0 && {1} > 0.0 ? {0} : {1};",
		                              "if ({0} > sum) {3}",
		                              "if ({0} > 0.0) {{ {2} }} else sum = {1};",
		                              "for (int i = 0; float(i) < {0}; i += int({1})) {{ {2} }}",
		                              "do {{ {2} if (sum > 1.0) continue; }} while ({0} > 0.0 || {1} > 0.0);",
		                              "switch (int({0})) {{ case 1: sum++; {2} case 2: sum = {1}; break; }}"};
		const auto value = [&] {
			return stage.Readable.empty() || m_Choose.Below(8) == 1 ? m_Choose.Among(builtIns)
			                                                        : Read(m_Choose.Among(stage.Readable));
		};
		std::string text;
		for (size_t count = m_Choose.Below(depth == 0 ? 6 : 3); count > 0; count--)
		{
			const size_t form = m_Choose.Below(depth < 2 ? forms.size() : 3);
			const std::string first = value(), second = value(),
			                  body = form < 3 ? "" : WriteStatements(stage, builtIns, exit, depth + 1);
			text += fmt::format(fmt::runtime(forms.at(form)), first, second, body, exit) + "\n";
		}
		return text;
	}

	std::string WriteStage(const Stage& stage, const std::vector<std::string>& builtIns, const char* exit)
	{
		const std::string helper = WriteStatements(stage, builtIns, exit, 1);
		return fmt::format(
		    "{}{}void Help(inout float sum) {{\n{}}}\nvoid main() {{\nfloat sum = 0.0;\nHelp(sum);\n{}{}}}\n", m_Common,
		    stage.Declarations, helper, WriteStatements(stage, builtIns, exit, 0), stage.Ending);
	}

	Choices& m_Choose;
	/// A sampler's rows are those of its coordinate.
	std::deque<GlslType> m_Types = {{"float"},
	                                {"vec2", 2},
	                                {"vec3", 3},
	                                {"vec4", 4},
	                                {"mat2", 2, 2},
	                                {"mat3", 3, 3},
	                                {"mat4", 4, 4},
	                                {"mat2x3", 3, 2},
	                                {"int", 1, 1, true},
	                                {"uint", 1, 1, true},
	                                {"ivec3", 3, 1, true},
	                                {"uvec2", 2, 1, true},
	                                {.Name = "bool", .HasBool = true},
	                                {.Name = "bvec3", .Rows = 3, .HasBool = true},
	                                {.Name = "sampler2D", .Rows = 2, .HasSampler = true},
	                                {.Name = "isampler2D", .Rows = 2, .HasSampler = true},
	                                {.Name = "samplerCube", .Rows = 3, .HasSampler = true},
	                                {.Name = "sampler2DArray", .Rows = 3, .HasSampler = true}};
	std::string m_Common;
	Stage m_Vertex, m_Fragment;
	int m_Names = 0;
	bool m_HasPushConstants = false;
};

}

WrittenShader WriteShader(Choices& choices)
{
	return ShaderWriter(choices).Write();
}

}
