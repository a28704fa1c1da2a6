# cmake -Dfiles=LIST -Dfunction=NAME -Doutput=FILE -P embed.cmake writes a function that gives the files' text.
set(entries "")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${output} "#include \"view/static_pages.hpp\"

const phalanx::tools::view::PageFiles& phalanx::tools::view::${function}() {
  static const PageFiles files{
${entries}  };
  return files;
}
")
