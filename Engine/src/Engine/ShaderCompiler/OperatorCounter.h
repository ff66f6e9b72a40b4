#pragma once

#include "Engine/ShaderCompiler/ShaderSource.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace Engine::Glsl {

/// Bounds how deep the tree of the expression being read can be. Of a list's items, only the longest counts.
class OperatorCounter
{
public:
	/// Returns the expression's count so far.
	size_t Read(char letter)
	{
		const bool afterWord = std::exchange(m_InWord, IsWordCharacter(letter));
		if (std::isspace(static_cast<unsigned char>(letter)) != 0)
			return m_Count;
		const char last = std::exchange(m_Last, letter);
		if (m_InWord && !afterWord)
			m_IsNumber = letter >= '0' && letter <= '9';

		if (letter == '(' || (letter == '{' && (last == '=' || !m_Open.empty())))
			m_Open.push_back({letter == '{' || last == ']' || IsWordCharacter(last), m_Count, m_Count});
		else if ((letter == ')' || letter == '}') && !m_Open.empty())
		{
			m_Count = std::max(m_Count, m_Open.back().Most);
			m_Open.pop_back();
		}
		else if (letter == ',' && !m_Open.empty() && m_Open.back().IsList)
			m_Open.back().Most = std::max(m_Open.back().Most, std::exchange(m_Count, m_Open.back().Before));
		else if (letter == ';' || letter == '{' || letter == '}')
		{
			m_Count = 0;
			m_Open.clear();
		}
		else if (letter == '.')
			m_Count += size_t(!(afterWord && m_IsNumber));
		else
			m_Count += size_t(std::string_view("+-*/%&|^<>[=,").find(letter) != std::string_view::npos);
		return m_Count;
	}

private:
	struct Bracket
	{
		/// Whether its commas separate items. Otherwise they are operators.
		bool IsList;
		size_t Before, Most;
	};

	std::vector<Bracket> m_Open;
	size_t m_Count = 0;
	char m_Last = ';';
	bool m_InWord = false, m_IsNumber = false;
};

}
