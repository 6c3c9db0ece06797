#pragma once

#include <QStringList>

#include <memory>
#include <span>

namespace tensorscope {

/// `NAME=EXPRESSION`, in which tags stand in braces: `gap={val/loss}-{train/loss}`.
struct Derivation {
    /// Throws unless it has a name and a tag. The arithmetic is Formula's to check.
    explicit Derivation(const QString& text);

    QString definition;
    QString name;
    QString expression;
    /// Distinct, in the order in which they are named.
    QStringList tags;
};

/// A derivation's arithmetic, which muparser does. One thread at a time may use it.
class Formula {
public:
    /// Throws for an expression that makes no sense.
    explicit Formula(const Derivation& derivation);
    ~Formula();

    /// There is an input for each of the derivation's tags.
    double valueAt(double step, std::span<const double> inputs);

private:
    struct Machine;
    std::unique_ptr<Machine> m_machine;
};

} // namespace tensorscope
