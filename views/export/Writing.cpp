#include "views/export/Writing.h"

#include "model/core/Error.h"
#include "model/core/Numbers.h"

namespace tensorscope {

void writeBytes(QIODevice& file, QByteArrayView bytes)
{
    if (!bytes.isEmpty() && file.write(bytes.data(), bytes.size()) != bytes.size())
        throw Error(file.errorString(), {}, Error::Kind::Io);
}

void BufferedWriter::flush()
{
    task.throwIfStopped();
    writeBytes(file, text);
    text.clear();
}

std::string csvText(const QString& text)
{
    QString cell = text;
    if (!cell.isEmpty() && QStringView(u"=+-@\t\r").contains(cell.front()))
        cell.prepend('\'');
    if (cell.contains(',') || cell.contains('"') || cell.contains('\n') || cell.contains('\r'))
        cell = '"' + cell.replace('"', "\"\"") + '"';
    return cell.toStdString();
}

std::string csvCell(const QString& text)
{
    return parseNumber(text) ? text.trimmed().toStdString() : csvText(text);
}

} // namespace tensorscope
