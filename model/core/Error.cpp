#include "model/core/Error.h"

#include <new>

namespace tensorscope {

Error::Error(QString cause, QString path, Kind kind)
    : m_cause(std::move(cause))
    , m_path(std::move(path))
    , m_kind(kind)
    , m_utf8(message().toUtf8())
{
}

Error Error::unfinished(QString cause, QString path)
{
    return Error(std::move(cause), std::move(path), Kind::Unfinished);
}

Error Error::cancelled()
{
    return Error(Text::tr("cancelled"), {}, Kind::Cancelled);
}

QString Error::message() const
{
    return m_path.isEmpty() ? m_cause : m_path + ": " + m_cause;
}

Error Error::naming(const QString& path) const
{
    return m_path.isEmpty() && m_kind != Kind::Cancelled ? Error(m_cause, path, m_kind) : *this;
}

bool Error::operator==(const Error& other) const
{
    return m_kind == other.m_kind && m_path == other.m_path && m_cause == other.m_cause;
}

Error currentError(const QString& path)
{
    try {
        throw;
    } catch (const Error& error) {
        return error.naming(path);
    } catch (const std::bad_alloc&) {
        return Error(Text::tr("there is not enough memory"), path);
    } catch (const std::exception& exception) {
        return Error(QString::fromUtf8(exception.what()), path);
    }
}

} // namespace tensorscope
