#pragma once

#include "model/core/Properties.h"
#include "model/inference/Array.h"

#include <QVariantMap>

#include <optional>

namespace tensorscope::inference {

/// What a file says about one operation: its settings, attributes and arguments, by name.
///
/// A translation must account for every one of them, or a setting that it has never heard of would silently
/// give a wrong result. So it works on a tracked() copy, whose getters *consume* what they read, ignores by
/// name what cannot change the result, and ends with requireAllConsumed().
///
/// An invalid QVariant, which is Python's None, counts as not given. A getter throws if the argument is of
/// another type, or is missing and has no default.
class Arguments {
public:
    Arguments() = default;
    explicit Arguments(QVariantMap values);

    /// These two consume nothing.
    const QVariantMap& values() const { return m_values; }
    bool has(const QString& name) const { return m_values.value(name).isValid(); }

    void set(const QString& name, const QVariant& value) { m_values.insert(name, value); }
    void remove(const QString& name) { m_values.remove(name); }
    /// Gives an argument that goes by another spelling the name that the translation reads.
    void rename(const QString& spelling, const QString& name);
    /// Adds positional arguments under the names of the parameters. Those left over are `#3`, `#4` and so on.
    void bind(const QVariantList& positional, const QStringList& parameters);

    QVariant value(const QString& name) const;
    QString text(const QString& name, const QString& otherwise = {}) const;
    bool flag(const QString& name, bool otherwise = false) const;
    double number(const QString& name, std::optional<double> otherwise = {}) const;
    std::int64_t integer(const QString& name, std::optional<std::int64_t> otherwise = {}) const;
    /// Of any length: none if it is not given.
    Integers integers(const QString& name) const;
    /// A list, or one integer that stands for `count` of them.
    Integers integers(const QString& name, int count, std::optional<std::int64_t> otherwise = {}) const;
    /// Throws for a name that is not a dtype's.
    std::optional<DType> dtype(const QString& name) const;
    /// What a text stands for, in any case. The first choice is the default.
    template <class T>
    T choice(const QString& name, std::initializer_list<std::pair<const char*, T>> choices) const
    {
        const QString chosen = text(name, choices.begin()->first);
        for (const auto& [spelling, meaning] : choices) {
            if (chosen.compare(spelling, Qt::CaseInsensitive) == 0)
                return meaning;
        }
        throw unsupported(name);
    }
    /// An argument that is itself a dictionary, whose members must be consumed as well.
    Arguments nested(const QString& name) const;

    /// For arguments that cannot change the result. Names are separated by spaces.
    void ignore(const char* names) const;
    /// For one that is supported at this value only.
    void ignoreIf(const QString& name, const QVariant& harmless) const;

    /// A copy that keeps a record of its own, which its copies share. It is for one thread.
    Arguments tracked() const;
    /// Throws, naming those that are given and were not consumed.
    void requireAllConsumed() const;
    /// For an argument whose value is not supported.
    Error unsupported(const QString& name) const;

private:
    struct Record;

    void enter() const;
    Error notUnderstood(const QString& name) const;

    QVariantMap m_values;
    /// For nested arguments: `cell.config.`.
    QString m_prefix;
    std::shared_ptr<Record> m_record;
};

/// For users to read: those that are given, with a list as `[1, 2]`. Dictionaries and long lists are left
/// out.
Properties propertiesOf(const Arguments& arguments);

bool isList(const QVariant& value);
bool isMap(const QVariant& value);
bool isText(const QVariant& value);
bool isWholeNumber(const QVariant& value);
/// The items of nested lists and dictionaries, in order; anything else is its own one item.
QVariantList flattened(const QVariant& value);
/// A number, or lists of them nested to any depth.
Array arrayOf(const QVariant& numbers, DType dtype);

} // namespace tensorscope::inference
