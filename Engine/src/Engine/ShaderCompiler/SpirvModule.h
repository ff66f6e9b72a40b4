#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv_cross/spirv.hpp>

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace Engine::Glsl {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

struct Instruction
{
	spv::Op Op = spv::OpNop;
	/// Each is 0 for an instruction that has none.
	Id Type = 0, Result = 0;
	Words Args;

	/// The arguments that may be pointers.
	std::span<Id> GetPointerArgs();
	/// Those of them that it may write through.
	std::span<Id> GetWrittenArgs();
};

/// One stage's SPIR-V 1.0 as glslang writes it, in a form that is easy to edit.
class Module
{
public:
	using Cursor = std::list<Instruction>::iterator;
	/// In place of a member's index: the object itself.
	static constexpr uint32_t Whole = UINT32_MAX;

	explicit Module(const Words& words);
	Module(Module&&) = default;
	Words Assemble() const;

	Instruction& operator[](Id id) const { return *m_Definitions.at(id); }

	Id NewId();

	/// A type or constant, shared with an equal one if there is any.
	Id Intern(spv::Op op, Words args, Id type = 0);
	Id AddGlobal(spv::Op op, Words args, Id type = 0);

	Id UInt() { return Intern(spv::OpTypeInt, {32, 0}); }

	Id Int() { return Intern(spv::OpTypeInt, {32, 1}); }

	Id Bool() { return Intern(spv::OpTypeBool, {}); }

	Id Float() { return Intern(spv::OpTypeFloat, {32}); }

	Id Vector(Id component, uint32_t count) { return Intern(spv::OpTypeVector, {component, count}); }

	Id Pointer(spv::StorageClass storage, Id pointee) { return Intern(spv::OpTypePointer, {storage, pointee}); }

	Id UIntConstant(uint32_t value) { return Intern(spv::OpConstant, {value}, UInt()); }

	Id FloatConstant(float value);
	std::optional<uint32_t> GetConstant(Id id) const;

	/// Inserts code before `where`, and returns its result if it has one. That is `result` if given.
	Id Insert(Cursor where, spv::Op op, Id type, Words args, Id result = 0);

	Id Append(spv::Op op, Id type, Words args) { return Insert(Code.end(), op, type, std::move(args)); }

	/// Returns the instruction after it.
	Cursor Erase(Cursor where);
	/// For code that is split off from `block` at `where`, and has the label `rest` from there on.
	void RedirectPhis(Cursor where, Id block, Id rest);
	/// An integer of any type as a uint.
	Id ToUInt(Cursor where, Id integer);

	std::vector<Id> GetVariables(spv::StorageClass storage) const;

	Id AddVariable(spv::StorageClass storage, Id pointee)
	{
		return AddGlobal(spv::OpVariable, {storage}, Pointer(storage, pointee));
	}

	/// The type that a variable or an access chain points to.
	Id GetPointee(Id pointer) const { return (*this)[(*this)[pointer].Type].Args[1]; }

	bool IsUsed(Id variable);
	void Remove(Id global);
	/// Turns an input or output into a plain global of the same type.
	void MakePrivate(Id variable);

	std::optional<uint32_t> GetDecoration(Id id, spv::Decoration decoration, uint32_t member = Whole) const;
	/// Replaces any decoration of the same kind.
	void Decorate(Id id, spv::Decoration decoration, const Words& values = {}, uint32_t member = Whole);
	/// Removes it from the object and from each of its members.
	void Undecorate(Id id, spv::Decoration decoration);
	/// The variable that is this built-in, or 0.
	Id FindBuiltIn(spv::BuiltIn builtIn) const;
	/// The same, made if there is none.
	Id GetBuiltIn(spv::BuiltIn builtIn, spv::StorageClass storage, Id type);

	/// The name as the user wrote it.
	std::string GetName(Id id, uint32_t member = Whole) const;
	void SetName(Id id, std::string_view name, uint32_t member = Whole);

	/// Capabilities, extensions and the entry point.
	const std::list<Instruction>& GetPreamble() const { return m_Preamble; }

	/// The numbers that go with a mode, if the stage has it.
	std::optional<Words> GetExecutionMode(spv::ExecutionMode mode) const;
	void AddCapability(spv::Capability capability) { m_Preamble.push_front({spv::OpCapability, 0, 0, {capability}}); }

	Id GetEntryPoint() const { return m_EntryPoint; }

	void SetEntryPoint(Id function) { m_EntryPoint = function; }

	std::list<Instruction> Globals, Code;

private:
	Instruction& Define(Instruction& instruction);

	Words m_Header;
	std::list<Instruction> m_Preamble, m_Names, m_Decorations;
	std::vector<Instruction*> m_Definitions;
	Id m_EntryPoint = 0;
};

}
