#pragma once

#include "model/core/Error.h"
#include "model/core/Interval.h"
#include "model/run/Source.h"

#include <functional>

// A spec lists its members once, as fields. That one list gives the command's flags and help, the keys
// in a workspace file, and the line that "Copy as command" writes.
namespace tensorscope {

struct Field {
    enum class Arity { Flag, One, Many };

    /// The flag without its dashes. It is a promise to users' scripts and saved workspaces.
    QString name;
    /// The value's stand-in in the help: `N`, `LO,HI`.
    QString valueName;
    QString help;
    Arity arity = Arity::One;
    /// The member as text: no items for an unset option or a flag that is off, one empty item for one that is
    /// on.
    std::function<QStringList()> get;
    /// Throws an Error that says what was expected.
    std::function<void(const QStringList&)> set;
    /// False for what only the window has, such as which pane is maximised.
    bool isFlag = true;
};

/// They refer to the spec that they were made from, and must not outlive it.
using Fields = std::vector<Field>;

/// A spec's fields as text, by name. Those at their default are left out.
using Settings = std::map<QString, QStringList>;

/// How a type is spelled. Specialise it to use a type of your own in field().
template <class T>
struct Spelling {
    static QString write(const T& value);
    static T read(const QString& text);
};

// Field.cpp spells these: `LO,HI` for an interval and `4,8` for a shape.
#define TENSORSCOPE_DECLARE_SPELLING(Type)                                                                   \
    template <>                                                                                              \
    QString Spelling<Type>::write(const std::type_identity_t<Type>& value);                                  \
    template <>                                                                                              \
    std::type_identity_t<Type> Spelling<Type>::read(const QString& text)
TENSORSCOPE_DECLARE_SPELLING(QString);
TENSORSCOPE_DECLARE_SPELLING(int);
TENSORSCOPE_DECLARE_SPELLING(std::int64_t);
TENSORSCOPE_DECLARE_SPELLING(double);
TENSORSCOPE_DECLARE_SPELLING(Interval);
TENSORSCOPE_DECLARE_SPELLING(Shape);
TENSORSCOPE_DECLARE_SPELLING(DType);

/// Finite numbers between commas. Throws for anything else.
std::vector<double> readNumberList(const QString& text);

Field flag(QString name, bool& member, QString help);
Field field(QString name, QStringList& member, QString valueName, QString help);

template <class T>
Field field(QString name, T& member, QString valueName, QString help)
{
    const auto get = [&member] { return QStringList{Spelling<T>::write(member)}; };
    const auto set = [&member](const QStringList& items) { member = Spelling<T>::read(items.value(0)); };
    return {std::move(name), std::move(valueName), std::move(help), Field::Arity::One, get, set};
}

template <class T>
Field field(QString name, std::optional<T>& member, QString valueName, QString help)
{
    const auto get = [&member] { return member ? QStringList{Spelling<T>::write(*member)} : QStringList(); };
    const auto set = [&member](const QStringList& items) {
        member = items.isEmpty() ? std::nullopt : std::optional(Spelling<T>::read(items.front()));
    };
    return {std::move(name), std::move(valueName), std::move(help), Field::Arity::One, get, set};
}

/// The position of `text` in `names`. Throws if it is not there.
int readChoice(const QString& text, const QStringList& names);

/// For an enumeration that counts from 0; `names` are in its order.
template <class Enum>
Field choice(QString name, Enum& member, const QStringList& names, QString help)
{
    const auto get = [&member, names] { return QStringList{names[int(member)]}; };
    const auto set = [&member, names](const QStringList& items) {
        member = Enum(readChoice(items.value(0), names));
    };
    return {std::move(name), names.join('|'), std::move(help), Field::Arity::One, get, set};
}

/// Saved in a workspace, but no flag of a command.
Field windowOnly(Field field);
/// Refuses a number outside `allowed`.
Field within(Interval allowed, Field field);
Fields operator+(Fields first, const Fields& second);

Settings changedSettings(const Fields& fields, const Fields& defaults);
/// Names that no field has are ignored. Errors name the field.
void applySettings(const Settings& settings, const Fields& fields);
QStringList changedFlags(const Fields& fields, const Fields& defaults);

/// These work for any type with a member `Fields fields()`.
template <class Spec>
Settings settingsOf(Spec spec)
{
    Spec defaults;
    return changedSettings(spec.fields(), defaults.fields());
}

template <class Spec>
Spec specFrom(const Settings& settings)
{
    Spec spec;
    applySettings(settings, spec.fields());
    return spec;
}

/// `--name=value` for each field that is not at its default.
template <class Spec>
QStringList flagsOf(Spec spec)
{
    Spec defaults;
    return changedFlags(spec.fields(), defaults.fields());
}

} // namespace tensorscope
