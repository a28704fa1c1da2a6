/* trust-on-windows DER_FILE [USE] adds an authority to the machine's ROOT store, for every use or for one. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char** argv) {
  static BYTE der[4096];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) return 2;
  const DWORD bytes = (DWORD)fread(der, 1, sizeof der, file);
  PCCERT_CONTEXT root = CertCreateCertificateContext(X509_ASN_ENCODING, der, bytes);
  if (root == NULL || (argc > 2 && !CertAddEnhancedKeyUsageIdentifier(root, argv[2]))) return 2;
  HCERTSTORE store = CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
  const BOOL is_added = CertAddCertificateContextToStore(store, root, CERT_STORE_ADD_NEW, NULL);
  return is_added && CertCloseStore(store, 0) ? 0 : 1;
}
