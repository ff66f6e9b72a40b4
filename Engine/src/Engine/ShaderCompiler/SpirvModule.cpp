#include "Engine/ShaderCompiler/SpirvModule.h"

#include "Engine/ShaderCompiler/Glslang.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace Engine::Glsl {

namespace {

constexpr size_t HeaderWords = 5, BoundWord = 3;

void AppendString(Words& words, std::string_view text)
{
	const size_t start = words.size();
	words.resize(start + text.size() / 4 + 1);
	std::copy(text.begin(), text.end(), reinterpret_cast<char*>(&words[start]));
}

/// Names and decorations start with their object and, in the member forms, the member.
Words MakeTarget(Id id, uint32_t member)
{
	return member == Module::Whole ? Words{id} : Words{id, member};
}

size_t GetTargetWords(const Instruction& note)
{
	return note.Op == spv::OpMemberName || note.Op == spv::OpMemberDecorate ? 2 : 1;
}

bool IsAbout(const Instruction& note, Id id, uint32_t member)
{
	return note.Args[0] == id && (GetTargetWords(note) == 2 ? note.Args[1] : Module::Whole) == member;
}

bool IsDecoration(const Instruction& note, spv::Decoration decoration)
{
	return note.Args[GetTargetWords(note)] == uint32_t(decoration);
}

void Encode(Words& words, const Instruction& instruction)
{
	const size_t start = words.size();
	words.push_back(instruction.Op);
	for (const Id id : {instruction.Type, instruction.Result})
		if (id != 0)
			words.push_back(id);
	words.insert(words.end(), instruction.Args.begin(), instruction.Args.end());
	words[start] |= uint32_t(words.size() - start) << spv::WordCountShift;
}

}

std::span<Id> Instruction::GetPointerArgs()
{
	switch (Op)
	{
	case spv::OpLoad:
	case spv::OpStore:
	case spv::OpArrayLength:
	case spv::OpImageTexelPointer:
	case spv::OpAccessChain: return std::span(Args).first(1);
	case spv::OpFunctionCall: return std::span(Args).subspan(1);
	case spv::OpExtInst: return std::span(Args).subspan(2);
	default: return {};
	}
}

std::span<Id> Instruction::GetWrittenArgs()
{
	if (Op == spv::OpStore || (Op > spv::OpAtomicLoad && Op <= spv::OpAtomicXor))
		return std::span(Args).first(1);
	return Op == spv::OpExtInst ? GetPointerArgs() : std::span<Id>(); // Such as modf, which has an output.
}

Module::Module(const Words& words)
    : m_Header(words.begin(), words.begin() + HeaderWords), m_Definitions(words[BoundWord])
{
	for (const uint32_t* word = &words[HeaderWords]; word < words.data() + words.size();)
	{
		const uint32_t* end = word + (*word >> spv::WordCountShift);
		Instruction instruction{spv::Op(*word++ & spv::OpCodeMask)};
		bool hasResult = false, hasType = false;
		spv::HasResultAndType(instruction.Op, &hasResult, &hasType);
		if (hasType)
			instruction.Type = *word++;
		if (hasResult)
			instruction.Result = *word++;
		instruction.Args.assign(std::exchange(word, end), end);

		switch (instruction.Op)
		{
		case spv::OpSource:
		case spv::OpModuleProcessed: break;
		case spv::OpEntryPoint: m_EntryPoint = instruction.Args[1]; [[fallthrough]];
		case spv::OpCapability:
		case spv::OpExtension:
		case spv::OpExtInstImport:
		case spv::OpMemoryModel:
		case spv::OpExecutionMode:
		case spv::OpSourceExtension:
		case spv::OpString: Define(m_Preamble.emplace_back(std::move(instruction))); break;
		case spv::OpName:
		case spv::OpMemberName: m_Names.push_back(std::move(instruction)); break;
		case spv::OpDecorate:
		case spv::OpMemberDecorate:
			// Desktop OpenGL ignores mediump, so Vulkan must too.
			if (!IsDecoration(instruction, spv::DecorationRelaxedPrecision))
				m_Decorations.push_back(std::move(instruction));
			break;
		default:
			Define((instruction.Op == spv::OpFunction || !Code.empty() ? Code : Globals)
			           .emplace_back(std::move(instruction)));
		}
	}
}

Words Module::Assemble() const
{
	Words words = m_Header;
	words[BoundWord] = uint32_t(m_Definitions.size());
	for (Instruction instruction : m_Preamble)
	{
		if (instruction.Op == spv::OpExecutionMode)
			instruction.Args[0] = m_EntryPoint;
		if (instruction.Op == spv::OpEntryPoint)
		{
			instruction.Args = {instruction.Args[0], m_EntryPoint};
			AppendString(instruction.Args, "main");
			for (const spv::StorageClass storage : {spv::StorageClassInput, spv::StorageClassOutput})
				for (const Id variable : GetVariables(storage))
					instruction.Args.push_back(variable);
		}
		Encode(words, instruction);
	}
	for (const auto* notes : {&m_Names, &m_Decorations})
		for (const Instruction& note : *notes)
			if (m_Definitions[note.Args[0]])
				Encode(words, note);

	// Edits give old structs new scalar members and old variables new types. This order defines each before its use.
	const auto rank = [](spv::Op op) { return int(op != spv::OpTypeInt) + int(op == spv::OpVariable); };
	for (const int wanted : {0, 1, 2})
		for (const Instruction& global : Globals)
			if (rank(global.Op) == wanted)
				Encode(words, global);
	for (const Instruction& instruction : Code)
		Encode(words, instruction);
	return words;
}

Instruction& Module::Define(Instruction& instruction)
{
	if (instruction.Result != 0)
		m_Definitions.at(instruction.Result) = &instruction;
	return instruction;
}

Id Module::NewId()
{
	m_Definitions.push_back(nullptr);
	return Id(m_Definitions.size() - 1);
}

Id Module::Intern(spv::Op op, Words args, Id type)
{
	for (const Instruction& global : Globals)
		if (global.Op == op && global.Type == type && global.Args == args)
			return global.Result;
	return AddGlobal(op, std::move(args), type);
}

Id Module::AddGlobal(spv::Op op, Words args, Id type)
{
	Globals.push_back({op, type, NewId(), std::move(args)});
	return Define(Globals.back()).Result;
}

Id Module::FloatConstant(float value)
{
	return Intern(spv::OpConstant, {std::bit_cast<uint32_t>(value)}, Float());
}

std::optional<uint32_t> Module::GetConstant(Id id) const
{
	// Nothing overrides a specialisation constant, so it has its default.
	const Instruction& definition = (*this)[id];
	return definition.Op == spv::OpConstant || definition.Op == spv::OpSpecConstant ? std::optional(definition.Args[0])
	                                                                                : std::nullopt;
}

Id Module::Insert(Cursor where, spv::Op op, Id type, Words args, Id result)
{
	if (result == 0 && (type != 0 || op == spv::OpLabel))
		result = NewId();
	return Define(*Code.insert(where, {op, type, result, std::move(args)})).Result;
}

Module::Cursor Module::Erase(Cursor where)
{
	if (m_Definitions[where->Result] == &*where)
		m_Definitions[where->Result] = nullptr;
	return Code.erase(where);
}

void Module::RedirectPhis(Cursor where, Id block, Id rest)
{
	for (; where->Op != spv::OpFunctionEnd; ++where)
		if (where->Op == spv::OpPhi)
			std::replace(where->Args.begin(), where->Args.end(), block, rest);
}

std::optional<Words> Module::GetExecutionMode(spv::ExecutionMode mode) const
{
	for (const Instruction& instruction : m_Preamble)
		if (instruction.Op == spv::OpExecutionMode && instruction.Args[1] == uint32_t(mode))
			return Words(instruction.Args.begin() + 2, instruction.Args.end());
	return std::nullopt;
}

Id Module::ToUInt(Cursor where, Id integer)
{
	const Id type = (*this)[integer].Type;
	if (type == UInt())
		return integer;
	return Insert(where, (*this)[type].Args[0] == 32 ? spv::OpBitcast : spv::OpUConvert, UInt(), {integer});
}

std::vector<Id> Module::GetVariables(spv::StorageClass storage) const
{
	std::vector<Id> variables;
	for (const Instruction& global : Globals)
		if (global.Op == spv::OpVariable && global.Args[0] == uint32_t(storage))
			variables.push_back(global.Result);
	return variables;
}

bool Module::IsUsed(Id variable)
{
	return std::any_of(Code.begin(), Code.end(), [&](Instruction& instruction) {
		const auto pointers = instruction.GetPointerArgs();
		return std::find(pointers.begin(), pointers.end(), variable) != pointers.end();
	});
}

void Module::Remove(Id global)
{
	Globals.remove_if([&](const Instruction& instruction) { return instruction.Result == global; });
	m_Definitions[global] = nullptr;
}

void Module::MakePrivate(Id variable)
{
	const Id pointee = GetPointee(variable);
	m_Decorations.remove_if([&](const Instruction& note) { return note.Args[0] == variable; });
	if (GetDecoration(pointee, spv::DecorationBlock))
		m_Decorations.remove_if([&](const Instruction& note) { return note.Args[0] == pointee; });
	(*this)[variable].Args[0] = spv::StorageClassPrivate;
	(*this)[variable].Type = Pointer(spv::StorageClassPrivate, pointee);
	for (Instruction& instruction : Code)
		if (instruction.Op == spv::OpAccessChain && instruction.Args[0] == variable)
			instruction.Type = Pointer(spv::StorageClassPrivate, GetPointee(instruction.Result));
}

std::optional<uint32_t> Module::GetDecoration(Id id, spv::Decoration decoration, uint32_t member) const
{
	for (const Instruction& note : m_Decorations)
		if (IsAbout(note, id, member) && IsDecoration(note, decoration))
			return note.Args.back();
	return std::nullopt;
}

void Module::Decorate(Id id, spv::Decoration decoration, const Words& values, uint32_t member)
{
	m_Decorations.remove_if(
	    [&](const Instruction& note) { return IsAbout(note, id, member) && IsDecoration(note, decoration); });
	Words args = MakeTarget(id, member);
	args.push_back(decoration);
	args.insert(args.end(), values.begin(), values.end());
	m_Decorations.push_back({member == Whole ? spv::OpDecorate : spv::OpMemberDecorate, 0, 0, std::move(args)});
}

void Module::Undecorate(Id id, spv::Decoration decoration)
{
	m_Decorations.remove_if(
	    [&](const Instruction& note) { return note.Args[0] == id && IsDecoration(note, decoration); });
}

Id Module::FindBuiltIn(spv::BuiltIn builtIn) const
{
	for (const Instruction& note : m_Decorations)
		if (note.Op == spv::OpDecorate && IsDecoration(note, spv::DecorationBuiltIn) &&
		    note.Args.back() == uint32_t(builtIn) && m_Definitions[note.Args[0]])
			return note.Args[0];
	return 0;
}

Id Module::GetBuiltIn(spv::BuiltIn builtIn, spv::StorageClass storage, Id type)
{
	if (const Id existing = FindBuiltIn(builtIn))
		return existing;
	const Id variable = AddVariable(storage, type);
	Decorate(variable, spv::DecorationBuiltIn, {uint32_t(builtIn)});
	return variable;
}

std::string Module::GetName(Id id, uint32_t member) const
{
	for (const Instruction& note : m_Names)
		if (IsAbout(note, id, member))
		{
			const std::string_view name = reinterpret_cast<const char*>(&note.Args[GetTargetWords(note)]);
			return std::string(name.substr(name.starts_with(RenamedPrefix) ? RenamedPrefix.size() : 0));
		}
	return {};
}

void Module::SetName(Id id, std::string_view name, uint32_t member)
{
	m_Names.remove_if([&](const Instruction& note) { return IsAbout(note, id, member); });
	Words args = MakeTarget(id, member);
	AppendString(args, name);
	m_Names.push_back({member == Whole ? spv::OpName : spv::OpMemberName, 0, 0, std::move(args)});
}

}
