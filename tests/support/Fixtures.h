#pragma once

#include "model/core/Error.h"

#include <QTemporaryDir>

namespace tensorscope::testing {

/// A path under tests/fixtures.
QString fixture(const QString& relativePath);
/// The demo run in resources, or a path in it.
QString demoPath(const QString& relativePath = {});

QByteArray contentsOf(const QString& path);
/// These make the folders on the way, and give the path.
QString writeFile(const QString& path, const QByteArray& bytes);
QString appendToFile(const QString& path, const QByteArray& bytes);

/// A folder that lasts as long as the test does.
class Scratch {
public:
    QString path(const QString& relativePath = {}) const;
    QString write(const QString& relativePath, const QByteArray& bytes) const;
    QString append(const QString& relativePath, const QByteArray& bytes) const;
    /// Copies a file, or a folder with all that it holds.
    QString copy(const QString& from, const QString& relativePath) const;

private:
    QTemporaryDir m_folder;
};

/// The message of the Error that `work` throws; empty if it throws none.
template <class Work>
QString errorOf(Work work)
{
    const auto result = attempt(work);
    return result ? QString() : result.error().message();
}

} // namespace tensorscope::testing

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& searchedText = QString(text);                                                         \
        QVERIFY2(searchedText.contains(part), qPrintable("it was: " + searchedText));                        \
    } while (false)
