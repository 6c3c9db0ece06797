#pragma once

#include "model/core/Text.h"

#include <QString>

#include <tl/expected.hpp>

#include <exception>
#include <type_traits>

namespace tensorscope {

/// A failure in the user's terms. It is thrown inside a job, and becomes a value at the job's boundary.
class Error : public std::exception {
public:
    enum class Kind {
        Failed, ///< The input is broken or unsupported, or the request cannot be met.
        Unfinished, ///< The file ends early: its writer may still be busy.
        Changed, ///< The file was rewritten after it was scanned; scan it again.
        Cancelled, ///< The user stopped the work.
        Io, ///< The system would not read or write the file. That says nothing of its content, and may pass.
    };

    explicit Error(QString cause, QString path = {}, Kind kind = Kind::Failed);
    static Error unfinished(QString cause, QString path = {});
    static Error cancelled();

    Kind kind() const { return m_kind; }
    const QString& cause() const { return m_cause; }
    const QString& path() const { return m_path; }
    /// "path: cause", or the cause alone where no file is at fault.
    QString message() const;
    /// This error, naming `path` unless it already names a file.
    Error naming(const QString& path) const;
    const char* what() const noexcept override { return m_utf8.constData(); }

    bool operator==(const Error& other) const;

private:
    QString m_cause;
    QString m_path;
    Kind m_kind;
    QByteArray m_utf8;
};

template <class T>
using Result = tl::expected<T, Error>;

/// The exception being handled, as an Error that names `path` unless it already names a file.
Error currentError(const QString& path = {});

/// Runs `work`, naming `path` in any error that names no file. Parsers need not carry the path around.
template <class Work>
decltype(auto) withErrorPath(const QString& path, Work&& work)
{
    try {
        return work();
    } catch (...) {
        throw currentError(path);
    }
}

/// Runs `work` and gives its failure as a value. Cancellation is no failure of the input, so it passes.
template <class Work>
Result<std::invoke_result_t<Work>> attempt(Work&& work)
{
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (...) {
        Error error = currentError();
        if (error.kind() == Error::Kind::Cancelled)
            throw;
        return tl::unexpected(std::move(error));
    }
}

/// As attempt(), to learn whether some bytes make sense. A failure to read them is no answer, so it passes.
template <class Work>
Result<std::invoke_result_t<Work>> attemptParsing(Work&& work)
{
    auto result = attempt(work);
    if (!result && result.error().kind() == Error::Kind::Io)
        throw Error(result.error());
    return result;
}

} // namespace tensorscope
