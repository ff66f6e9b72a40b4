#pragma once

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/Math/Transform.h"

#include <vector>

namespace Engine {

/// Builds nested transforms. Each operation multiplies on the right, so the last one named acts first.
class MatrixStack
{
public:
	/// Undoes everything since its Push when it goes out of scope.
	class [[nodiscard]] Scoped : Pinned
	{
	public:
		explicit Scoped(MatrixStack& stack) : m_Stack(stack), m_Depth(stack.m_Saved.size()) { stack.Push(); }

		~Scoped()
		{
			while (m_Stack.m_Saved.size() > m_Depth)
				m_Stack.Restore();
		}

	private:
		MatrixStack& m_Stack;
		size_t m_Depth;
	};

	explicit MatrixStack(const glm::mat4& base = glm::mat4(1.0f)) : m_Top(base) {}

	const glm::mat4& Top() const { return m_Top; }

	Scoped ScopedPush() { return Scoped(*this); }

	void Push() { m_Saved.push_back(m_Top); }

	void Pop()
	{
		if (m_Saved.empty())
			throw Error("MatrixStack::Pop: nothing was pushed. Pair each Pop with a Push, or use ScopedPush.");
		Restore();
	}

	MatrixStack& Multiply(const glm::mat4& matrix)
	{
		m_Top *= matrix;
		return *this;
	}

	MatrixStack& Translate(const glm::vec3& offset) { return Multiply(Engine::Translate(offset)); }

	MatrixStack& Scale(const glm::vec3& factors) { return Multiply(Engine::Scale(factors)); }

	MatrixStack& Scale(float factor) { return Multiply(Engine::Scale(factor)); }

	MatrixStack& RotateX(float radians) { return Multiply(Engine::RotateX(radians)); }

	MatrixStack& RotateY(float radians) { return Multiply(Engine::RotateY(radians)); }

	MatrixStack& RotateZ(float radians) { return Multiply(Engine::RotateZ(radians)); }

private:
	void Restore()
	{
		m_Top = m_Saved.back();
		m_Saved.pop_back();
	}

	glm::mat4 m_Top;
	std::vector<glm::mat4> m_Saved;
};

}
