#pragma once

#include "model/core/Properties.h"
#include "model/tensor/Shape.h"

#include <QIODevice>

namespace tensorscope {

/// Writes JSON as the commands promise it: numbers with the fewest digits of their stored type, and
/// `"nan"`, `"inf"` and `"-inf"` for the rest. No library at hand does both.
///
///     JsonWriter json;
///     json.array("rows", [&] { json.object([&] { json.member("name", name); }); });
///     json.finish(console.out());
class JsonWriter {
public:
    using Body = std::function<void()>;

    /// Begins the one outer object, which finish() ends.
    JsonWriter();
    void finish(QIODevice& out);

    JsonWriter& key(const QString& name);
    void object(const Body& members);
    void array(const Body& items);
    void object(const QString& name, const Body& members) { key(name).object(members); }
    void array(const QString& name, const Body& items) { key(name).array(items); }

    void null();
    void value(const QString& text);
    void value(const char* text) { value(QString(text)); }
    void value(bool truth);
    void value(int number) { value(std::int64_t(number)); }
    void value(std::int64_t number);
    void value(double number);
    void value(const QStringList& texts);
    /// An unknown size is null.
    void value(const Shape& shape);
    void property(const Property& property);
    /// A number that is already spelled out.
    void number(const QString& text);

    template <class T>
    void value(const std::optional<T>& maybe)
    {
        if (maybe)
            value(*maybe);
        else
            null();
    }

    template <class T>
    void member(const QString& name, const T& content)
    {
        key(name).value(content);
    }

private:
    void separate();

    std::string m_text;
};

} // namespace tensorscope
