#include "model/inference/Einsum.h"

#include "model/inference/Algebra.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"

#include <QRegularExpression>

#include <algorithm>

namespace tensorscope::inference {
namespace {

/// An array with a letter for each axis.
struct Term {
    Array array;
    QString letters;

    std::int64_t sizeOf(QChar letter) const { return array.sizeOf(letters.indexOf(letter)); }

    Shape sizesOf(const QString& some) const
    {
        Shape sizes;
        for (const QChar letter : some)
            sizes.push_back(sizeOf(letter));
        return sizes;
    }

    Array inOrder(const QString& order) const
    {
        Integers axes;
        for (const QChar letter : order)
            axes.push_back(letters.indexOf(letter));
        return transpose(array, axes);
    }
};

/// Letters that no equation has, for the last `count` of the axes that `...` stands for.
QString ellipsisLetters(qsizetype count)
{
    QString letters;
    for (qsizetype left = count; left > 0; --left)
        letters += QChar(char16_t(0x100 + left));
    return letters;
}

QString lettersAmong(QString letters, const QString& others, bool areAmong = true)
{
    return letters.removeIf([&](QChar letter) { return others.contains(letter) != areAmong; });
}

/// Takes the diagonal wherever a letter is repeated.
Term withDistinctLetters(Term term)
{
    for (qsizetype axis = term.letters.size() - 1; axis > 0; --axis) {
        const QChar letter = term.letters[axis];
        const qsizetype first = term.letters.indexOf(letter);
        if (first == axis)
            continue;
        const Array square = moveAxis(moveAxis(term.array, axis, -1), first, -1);
        const std::int64_t size = square.sizeOf(-1);
        requireFit(size == square.sizeOf(-2) && size != unknownSize, term.array.shape(), {size, size});
        Shape flat(square.shape().begin(), square.shape().end() - 1);
        flat.back() = sizeProduct(size, size);
        const Array diagonal =
            subscript(square.withShape(flat), {{.kind = Subscript::Kind::Ellipsis}, {.step = size + 1}});
        term = {moveAxis(diagonal, -1, first), term.letters.remove(axis, 1)};
    }
    return term;
}

Term summedDownTo(const Term& term, const QString& needed)
{
    Integers axes;
    for (const QChar letter : lettersAmong(term.letters, needed, false))
        axes.push_back(term.letters.indexOf(letter));
    if (axes.empty())
        return term;
    return {reduce(Reduction::Sum, term.array, axes), lettersAmong(term.letters, needed)};
}

Shape joinedSizes(std::initializer_list<Shape> parts)
{
    Shape shape;
    for (const Shape& part : parts)
        shape.insert(shape.end(), part.begin(), part.end());
    return shape;
}

/// As one product of stacked matrices.
Term productOfTerms(const Term& first, const Term& second, const QString& needed, const Task& task)
{
    const Term left = summedDownTo(first, needed + second.letters);
    const Term right = summedDownTo(second, needed + first.letters);
    const QString shared = lettersAmong(left.letters, right.letters);
    const QString batch = lettersAmong(shared, needed);
    const QString summed = lettersAmong(shared, needed, false);
    const QString rows = lettersAmong(left.letters, shared, false);
    const QString columns = lettersAmong(right.letters, shared, false);

    const Shape depth = broadcastShape(left.sizesOf(summed), right.sizesOf(summed));
    const auto matrices = [&](const Term& term, const QString& own) {
        const Array whole =
            broadcastTo(term.inOrder(batch + own + summed), joinedSizes({term.sizesOf(batch + own), depth}));
        return whole.withShape(
            joinedSizes({term.sizesOf(batch), {sizeProduct(term.sizesOf(own)), sizeProduct(depth)}}));
    };
    const Array product = matMulTransposed(matrices(left, rows), matrices(right, columns), task);
    const Shape stacked(product.shape().begin(), product.shape().end() - 2);
    return {product.withShape(joinedSizes({stacked, left.sizesOf(rows), right.sizesOf(columns)})),
            batch + rows + columns};
}

/// The letters that occur once, in the order of the alphabet.
QString implicitResult(const QString& inputs)
{
    QString once = inputs;
    once.removeIf([&](QChar letter) { return !letter.isLetter() || inputs.count(letter) > 1; });
    std::ranges::sort(once);
    return "..." + once;
}

} // namespace

Array einsum(const QString& equation, const Arrays& operands, const Task& task)
{
    constexpr qsizetype longestEquation = 1000;
    static const QRegularExpression wellFormed(R"(^[a-zA-Z]*(\.\.\.[a-zA-Z]*)?\z)");
    const auto require = [&](bool isTrue) {
        if (!isTrue)
            throw Error(Text::tr("the equation \"%1\" does not fit its inputs").arg(equation.left(100)));
    };
    const QStringList sides = QString(equation).remove(' ').split("->");
    const QStringList inputs = sides.front().split(',');
    require(equation.size() <= longestEquation && sides.size() <= 2 && inputs.size() == std::ssize(operands));

    std::vector<Term> terms;
    qsizetype unnamedAxes = 0;
    for (const Array& operand : operands) {
        QString letters = inputs[std::ssize(terms)];
        require(wellFormed.match(letters).hasMatch());
        const qsizetype unnamed = letters.contains('.') ? operand.rank() - (letters.size() - 3) : 0;
        unnamedAxes = std::max(unnamedAxes, unnamed);
        letters.replace("...", ellipsisLetters(unnamed));
        require(letters.size() == operand.rank());
        terms.push_back(withDistinctLetters({operand, letters}));
    }
    QString result = sides.size() == 2 ? sides.back() : implicitResult(sides.front());
    require(wellFormed.match(result).hasMatch());
    result.replace("...", ellipsisLetters(unnamedAxes));

    Term total = terms.front();
    for (std::size_t next = 1; next < terms.size(); ++next) {
        QString needed = result;
        for (const Term& later : std::span(terms).subspan(next + 1))
            needed += later.letters;
        total = productOfTerms(total, terms[next], needed, task);
    }
    total = summedDownTo(total, result);
    require(std::ranges::is_permutation(total.letters, result));
    return total.inOrder(result);
}

} // namespace tensorscope::inference
